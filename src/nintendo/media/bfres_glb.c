#include "nintendo/media/bfres_glb.h"

#include <stdio.h>

#include "media/model/glb.h"
#include "nintendo/media/bntx_search.h"
#include "nintendo/models/bfres_scene.h"

/* The picture of a file's only texture is beside the file, and does not bear its name. */
static bool has_only(struct context *context, const char *path, const char *name)
{
    struct error ignored = {0}; /* the file's own views report it */
    SCOPED_STREAM struct stream *file = context_open(context, FIND_BESIDE, path, &ignored);
    struct bntx set = {0};
    struct bntx_texture texture;
    bool is_only = file && bntx_search(file, &set, &ignored) && set.texture_count == 1 &&
                   bntx_read_texture(&set, 0, &texture, &ignored) &&
                   strcmp(texture.name, name) == 0;
    stream_release(set.content);
    return is_only;
}

static bool link_in_set(struct context *context, const char *path, const char *name,
                        struct buffer *link)
{
    char suffix[sizeof ".textures/.png" + NAME_SIZE];
    snprintf(suffix, sizeof suffix, ".textures/%s.png", name);
    if (context_link(context, path, NULL, suffix, link, &(struct error){0}))
        return true;
    if (context_link(context, path, NULL, ".png", link, &(struct error){0}) &&
        !has_only(context, path, name))
        link->size = 0;
    return link->size > 0;
}

/* The older games keep textures in X.bfres itself, or in X.Tex.bfres. */
static bool link_texture(const struct subject *subject, const char *name, struct buffer *link)
{
    char own_file[sizeof "TexToGo/.txtg" + NAME_SIZE];
    char companion[sizeof ".Tex" + NAME_SIZE];
    int stem = (int)strcspn(subject->name, ".");
    snprintf(own_file, sizeof own_file, "TexToGo/%s.txtg", name);
    snprintf(companion, sizeof companion, "%.*s.Tex%s", stem, subject->name, subject->name + stem);
    return link_in_set(subject->context, subject->name, name, link) ||
           context_link(subject->context, own_file, NULL, ".png", link, &(struct error){0}) ||
           link_in_set(subject->context, companion, name, link);
}

static void read_models(struct document *document, struct model *model)
{
    bfres_read_scene(document, model, link_texture);
}

struct stream *bfres_open_glb(const struct subject *subject, struct error *error)
{
    return glb_open_document(subject, read_models, error);
}

enum presence bfres_glb_exists(const struct subject *subject, struct bytes head)
{
    (void)subject;
    return bfres_has_models(head) ? VIEW_PRESENT : VIEW_ABSENT;
}
