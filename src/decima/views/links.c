#include "decima/views/links.h"

#include <limits.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/fields/values.h"
#include "decima/versions/detect.h"

/* Past this no more are read: one large core can go by any number of paths. */
#define MAX_FOOTPRINT (64 * MIB)

struct linked_core {
    struct core *core;
    struct decoder decoder;
    struct error ignored; /* its own folder tells */
};

static struct linked_core *open_core(struct links *links, const char *path)
{
    char file[PATH_MAX];
    struct error ignored = {0};
    if (links->footprint > MAX_FOOTPRINT ||
        snprintf(file, sizeof file, "%s.core", path) >= PATH_MAX)
        return NULL;
    struct stream *content = context_open(links->context, FIND_FROM_ROOT, file, &ignored);
    struct linked_core *linked = content ? memory_zeroed(1, sizeof *linked) : NULL;
    if (!linked || !(linked->core = core_read(links->context, content, &ignored))) {
        stream_release(content);
        free(linked);
        return NULL;
    }
    links->footprint += sizeof *linked + core_footprint(linked->core);
    decoder_open(&linked->decoder, linked->core, &linked->ignored);
    return linked;
}

struct linked_object links_read(struct links *links, struct decoder *decoder)
{
    struct object_reference reference = values_read_reference(decoder);
    struct linked_object link = {decoder, reference.target,
                                 .is_null = reference.is_null || !cursor_ok(decoder->in)};
    memcpy(link.uuid, reference.uuid, UUID_SIZE);
    size_t known = links->paths.count;
    if (link.is_null || reference.path.size == 0 ||
        !ARRAY_RESERVE(links->cores, links->capacity, known + 1))
        return link;
    uint32_t number = string_set_add(&links->paths, reference.path);
    if (number == STRING_SET_NONE)
        return link;
    link.path = (const char *)links->paths.strings[number].data;
    if (number == known)
        links->cores[number] = open_core(links, link.path);
    if (links->cores[number]) {
        link.decoder = &links->cores[number]->decoder;
        link.object = core_find_uuid(link.decoder->core, link.uuid);
    }
    return link;
}

struct linked_object links_follow(struct links *links, const struct linked_object *from,
                                  const char *field)
{
    const struct type *type =
        from->object ? decoder_open_field(from->decoder, from->object, field) : NULL;
    return type && type->kind == TYPE_POINTER ? links_read(links, from->decoder)
                                              : (struct linked_object){.is_null = true};
}

void links_close(struct links *links)
{
    for (size_t i = 0; i < links->paths.count; i++) {
        struct linked_core *linked = links->cores[i];
        if (!linked)
            continue;
        struct stream *content = linked->core->content;
        decoder_close(&linked->decoder);
        core_free(linked->core);
        stream_release(content);
        free(linked);
    }
    free(links->cores);
    string_set_free(&links->paths);
}
