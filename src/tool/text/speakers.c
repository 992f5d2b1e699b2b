#include "tool/text/speakers.h"

#include "base/memory.h"
#include "text/text.h"
#include "tool/output.h"

struct speaker {
    struct speaker *next;
    struct bytes name; /* with a terminator after it */
};

void speakers_add(struct speakers *speakers, struct bytes key, struct bytes name)
{
    size_t count = speakers->keys.count;
    uint32_t key_number = string_set_add(&speakers->keys, key);
    uint32_t name_number = string_set_add(&speakers->names, name);
    need_memory(key_number != STRING_SET_NONE && name_number != STRING_SET_NONE &&
                ARRAY_RESERVE(speakers->lists, speakers->capacity, count + 1));
    name = speakers->names.strings[name_number];
    struct speaker **link = &speakers->lists[key_number];
    if (key_number == count)
        *link = NULL;
    while (*link && strcmp((const char *)(*link)->name.data, (const char *)name.data) < 0)
        link = &(*link)->next;
    if (*link && (*link)->name.data == name.data)
        return;
    struct speaker *new = allocated(arena_new(&speakers->arena, 1, sizeof *new));
    *new = (struct speaker){*link, name};
    *link = new;
}

void speakers_append(const struct speakers *speakers, struct bytes key, struct buffer *out)
{
    uint32_t number = string_set_find(&speakers->keys, key);
    const struct speaker *speaker = number != STRING_SET_NONE ? speakers->lists[number] : NULL;
    for (; speaker; speaker = speaker->next) {
        text_append(out, speaker->name);
        buffer_append_string(out, speaker->next ? ", " : "");
    }
}

void speakers_free(struct speakers *speakers)
{
    string_set_free(&speakers->keys);
    string_set_free(&speakers->names);
    free(speakers->lists);
    arena_free(&speakers->arena);
}
