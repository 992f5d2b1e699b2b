#include "decima/views/links.h"

#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "decima/fields/values.h"
#include "format/formats.h"

struct linked_core {
    struct linked_core *next;
    struct loan hold;
    struct decoder decoder;
};

static struct linked_core *open_core(struct links *links, const char *path)
{
    char file[PATH_MAX];
    if (snprintf(file, sizeof file, "%s.core", path) >= PATH_MAX)
        return NULL;
    struct loan hold;
    const struct core *core = context_borrow(links->context, FIND_FROM_ROOT, file,
                                             &decima_core_reader, &hold, &(struct error){0});
    /* Several paths may lead to the same core. */
    struct linked_core *linked = core ? links->opened : NULL;
    while (linked && linked->decoder.core != core)
        linked = linked->next;
    if (!core || linked || !(linked = memory_new(sizeof *linked))) {
        loan_return(&hold);
        return linked;
    }
    *linked = (struct linked_core){links->opened, hold};
    decoder_open(&linked->decoder, core);
    return links->opened = linked;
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
    for (struct linked_core *linked = links->opened, *next; linked; linked = next) {
        next = linked->next;
        decoder_close(&linked->decoder);
        loan_return(&linked->hold);
        free(linked);
    }
    free(links->cores);
    string_set_free(&links->paths);
}
