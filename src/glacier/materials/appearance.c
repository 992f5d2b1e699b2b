#include "glacier/materials/appearance.h"

#include <inttypes.h>

#include "glacier/materials/mate.h"
#include "glacier/materials/mati.h"
#include "glacier/media/texture.h"
#include "glacier/packages/related_resource.h"
#include "glacier/packages/resource_search.h"

#define COLOUR_LABEL "mapDiffuse"
#define USUAL_COLOUR_SLOT "mapTexture2D_01"

/* What a slot means depends on the shader, so the MATE is asked first. */
static uint32_t find_colour(struct document *mati)
{
    SCOPED(related_resource_close) struct related_resource mate = {0};
    struct bytes slot = bytes_of_string(USUAL_COLOUR_SLOT);
    if (related_resource_open(&mate, mati, mati_class(mati), "MATE")) {
        struct bytes named = mate_find_name(&mate.file.document, COLOUR_LABEL);
        slot = mate.file.error.code == 0 ? named : slot;
    }
    return mati_texture(mati, slot);
}

static bool link_colour(struct model *model, struct document *mati, struct buffer *link)
{
    const struct references *references = mati->parsed;
    uint32_t index = find_colour(mati);
    if (index >= references->count)
        return false;
    struct error fault = {0};
    struct glacier_texture texture;
    SCOPED_STREAM struct stream *text = resource_open_and_link(
        mati->subject->context, references->ids[index], "TEXT", link, &fault);
    const char *lack = NULL;
    if (!text)
        lack = "is not found";
    else if (link->size == 0)
        lack = "is outside the mount; mount the game with -o mod=";
    else if (!texture_read(text, &texture, &fault) || !texture_check(&texture, &fault))
        lack = "has no picture";
    if (lack)
        model_note(model, "the texture %016" PRIX64 " %s", references->ids[index], lack);
    buffer_append_string(link, ".png");
    return !lack;
}

int32_t appearance_add(struct model *model, const struct document *user, uint32_t index)
{
    SCOPED(related_resource_close) struct related_resource mati = {0};
    SCOPED(buffer_free) struct buffer link = buffer_empty(SIZE_MAX);
    struct material material = {0};
    if (related_resource_open(&mati, user, index, "MATI")) {
        mati_read_material(&mati.file.document, &material);
        if (link_colour(model, &mati.file.document, &link))
            material.picture = buffer_bytes(&link);
    }
    char id[ID_DIGITS + 1] = "";
    if (mati.id != 0)
        resource_id_write(id, mati.id);
    if (material.name.size == 0)
        material.name = bytes_of_string(id);
    error_prefix(&mati.file.error, "%s%s", id, id[0] != '\0' ? ": " : "");
    model_note_error(model, "a material is missing", &mati.file.error);
    return model_add_material(model, &material);
}
