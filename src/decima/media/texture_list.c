/* KEY.images: a folder with every image of a TextureList, named by its position. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "decima/media/pictures.h"
#include "decima/versions/detect.h"
#include "decima/views/views.h"
#include "format/formats.h"
#include "media/image_view.h"
#include "stream/compose.h"

struct texture_list {
    struct core *core;
    uint64_t *offsets; /* of each image */
    size_t capacity;
};

struct stream *texture_list_open_frame(const struct subject *subject, struct error *error)
{
    const struct object *object = object_of(subject);
    return stream_slice(subject->content, (uint64_t)object->offset - FRAME_HEADER_SIZE,
                        (uint64_t)object->size + FRAME_HEADER_SIZE, error);
}

static void find_listed(struct decoder *decoder, const struct subject *subject,
                        struct decima_texture *texture)
{
    const struct texture_list *list = subject->state;
    decoder_start(decoder, &list->core->objects[0]);
    cursor_seek(decoder->in, list->offsets[subject->item]);
    picture_read_horizon_texture(decoder, texture);
}

static struct stream *open_listed(const struct subject *subject, struct error *error)
{
    const struct texture_list *list = subject->state;
    return texture_open_picture(subject, list->core, find_listed, error);
}

static bool add_images(struct decoder *decoder, struct texture_list *list, struct catalog *catalog)
{
    static const struct view views[] = {IMAGE_VIEWS(open_listed), {0}};
    size_t count = tail_read_image_count(decoder);
    for (uint32_t i = 0; i < count; i++) {
        if (!ARRAY_RESERVE(list->offsets, list->capacity, (size_t)i + 1))
            return error_no_memory(&decoder->error);
        list->offsets[i] = cursor_offset(decoder->in);
        tail_read_image(decoder, NULL, &(struct texture_header){0});
        char name[KEY_SIZE];
        snprintf(name, sizeof name, "%03" PRIu32, i);
        struct entry entry = {.name = bytes_of_string(name), .views = views, .item = i};
        if (!cursor_ok(decoder->in) || catalog_add_views(catalog, &entry) == NO_ROW)
            break;
    }
    return cursor_ok(decoder->in);
}

static bool index_list(struct container *container, struct error *error)
{
    struct texture_list *list = container->state = memory_zeroed(1, sizeof *list);
    if (!list)
        return error_no_memory(error);
    list->core = core_read(container->context, container->content, error);
    if (!list->core || error->code != 0)
        return false;
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, list->core);
    bool is_read = list->core->object_count == 1 &&
                   decoder_seek_tail(&decoder, &list->core->objects[0]) &&
                   add_images(&decoder, list, container->catalog);
    if (!is_read)
        error_copy(error, &decoder.error);
    container->state_size = core_footprint(list->core) + list->capacity * sizeof *list->offsets;
    return is_read || format_error(error, 0, "the list of textures cannot be found");
}

static void free_list(void *state)
{
    SCOPED_FREE struct texture_list *list = state;
    core_free(list->core);
    free(list->offsets);
}

const struct reader texture_list_reader = {
    .name = "Decima texture list",
    .index = index_list,
    .free_state = free_list,
};
