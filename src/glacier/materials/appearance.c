#include "glacier/materials/appearance.h"

#include <inttypes.h>

#include "glacier/materials/mate.h"
#include "glacier/materials/mati.h"
#include "glacier/packages/related_resource.h"
#include "glacier/packages/resource_search.h"
#include "glacier/resource_json.h"

#define COLOUR_LABEL "mapDiffuse"
#define USUAL_COLOUR_SLOT "mapTexture2D_01"

/* What a slot means depends on the shader, so the MATE is asked first. */
static uint32_t find_colour(struct model *model, struct document *mati, bool *is_guess)
{
    SCOPED(related_resource_close) struct related_resource mate = {0};
    struct bytes slot = bytes_of("", 0);
    if (related_resource_open(&mate, mati, mati_class(mati), "MATE"))
        slot = mate_find_name(&mate.file.document, COLOUR_LABEL);
    *is_guess = mate.file.error.code != 0;
    if (*is_guess)
        slot = bytes_of_string(USUAL_COLOUR_SLOT);
    uint32_t index = slot.size > 0 ? mati_texture(mati, slot) : NO_REFERENCE;
    if (index == NO_REFERENCE)
        model_note(model, "some materials name no colour texture");
    return index;
}

static bool link_colour(struct model *model, struct document *mati, struct buffer *link)
{
    const struct references *references = mati->parsed;
    bool is_guess;
    uint32_t index = find_colour(model, mati, &is_guess);
    if (index != NO_REFERENCE && index >= references->count)
        model_note(model, "a material's texture is not among its references; it needs its .meta");
    if (index >= references->count)
        return false;
    uint64_t id = references->ids[index];
    struct error fault = {0};
    char text[ERROR_TEXT_SIZE];
    SCOPED_STREAM struct stream *texture =
        resource_open_and_link(mati->subject->context, id, "TEXT", link, &fault);
    if (fault.code != 0)
        model_note(model, "the texture %016" PRIX64 ": %s", id, error_describe(&fault, text));
    else if (link->size == 0)
        model_note(model,
                   "the texture %016" PRIX64
                   " %s in the mount; for a mod, mount the game with -o mod=",
                   id, texture ? "has no picture" : "is not");
    else if (is_guess)
        model_note(model,
                   "without their MATE, materials take " USUAL_COLOUR_SLOT " for their colour");
    return fault.code == 0 && link->size > 0;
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
