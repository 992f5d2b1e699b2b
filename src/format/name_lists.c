#include "format/name_lists.h"

#include <ctype.h>
#include <stdio.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/key_index.h"
#include "base/memory.h"
#include "format/formats.h"
#include "text/lines.h"

#define MAX_NUMBERED_NAMES (256 * KIB)

enum {
    NUMBERS_PER_PATTERN = 100,
    NUMBERS_PER_WIDE_PATTERN = 1000, /* of three digits or more */
};

struct name {
    uint32_t hash, offset, size;
};

struct name_list {
    struct buffer text;
    struct name *names;
    size_t count, capacity;
    size_t literal_count; /* these come before the numbered names */
    struct hash_index index;
};

uint32_t name_hash(struct bytes name)
{
    return (uint32_t)crc32(0, name.data, (uInt)name.size);
}

bool name_list_add(struct name_list *list, uint32_t hash, struct bytes name, struct error *error)
{
    if (name.size == 0 || name.size > MAX_LISTED_NAME)
        return true;
    if (list->count == MAX_ENTRY_COUNT)
        return format_error(error, NO_OFFSET, "its names pass the limit of %zu", MAX_ENTRY_COUNT);
    if (!ARRAY_RESERVE(list->names, list->capacity, list->count + 1))
        return error_no_memory(error);
    list->names[list->count++] =
        (struct name){hash, (uint32_t)list->text.size, (uint32_t)name.size};
    buffer_append(&list->text, name.data, name.size);
    return buffer_check(&list->text, error);
}

size_t name_list_count(const struct name_list *list)
{
    return MIN(list->count, list->literal_count);
}

struct bytes name_list_at(const struct name_list *list, size_t number)
{
    return bytes_of(list->text.data + list->names[number].offset, list->names[number].size);
}

void name_list_free(void *list)
{
    SCOPED_FREE struct name_list *self = list;
    buffer_free(&self->text);
    free(self->names);
    hash_index_free(&self->index);
}

void *name_list_load(name_list_reader *read, const struct buffer *content, size_t *size,
                     struct error *error)
{
    struct name_list *list = memory_new(sizeof *list);
    if (!list) {
        error_no_memory(error);
        return NULL;
    }
    *list = (struct name_list){.text = buffer_empty(MAX_DATA_FILE_SIZE), .literal_count = SIZE_MAX};
    if (!read(list, buffer_bytes(content), error) ||
        !(key_index_build(&list->index, KEY_COLUMN(list->names, hash), list->count, FIRST_WINS) ||
          error_no_memory(error))) {
        name_list_free(list);
        return NULL;
    }
    *size = list->text.capacity + list->capacity * sizeof *list->names +
            hash_index_footprint(&list->index);
    return list;
}

static bool add(struct name_list *list, struct bytes name, struct error *error)
{
    return name_list_add(list, name_hash(name), name, error);
}

static bool add_numbered(struct name_list *list, struct bytes line, struct error *error)
{
    const char *start = (const char *)line.data;
    const char *percent = memchr(start, '%', line.size);
    if (!percent || line.size > MAX_LISTED_NAME)
        return true;
    int width = percent[1] == '0' && isdigit((uint8_t)percent[2]) ? percent[2] - '0' : 0;
    const char *conversion = percent + (width > 0 ? 3 : 1);
    if (*conversion != 'd' && *conversion != 'u')
        return true;
    int end = width >= 3 ? NUMBERS_PER_WIDE_PATTERN : NUMBERS_PER_PATTERN;
    for (int i = 0; i < end && list->count - list->literal_count < MAX_NUMBERED_NAMES; i++) {
        char name[2 * MAX_LISTED_NAME];
        snprintf(name, sizeof name, "%.*s%0*d%.*s", (int)(percent - start), start, width, i,
                 (int)(start + line.size - (conversion + 1)), conversion + 1);
        if (!add(list, bytes_of_string(name), error))
            return false;
    }
    return true;
}

static bool read_lines(struct name_list *list, struct bytes content, struct error *error)
{
    /* Blanks around a name may or may not be part of it, so both forms are added. */
    for (struct bytes rest = content; rest.size > 0;) {
        struct bytes line = lines_take_raw(&rest);
        struct bytes trimmed = lines_trim(line);
        if (!add(list, trimmed, error) || (trimmed.size < line.size && !add(list, line, error)))
            return false;
    }
    list->literal_count = list->count;
    for (struct bytes rest = content; rest.size > 0;) {
        if (!add_numbered(list, lines_take(&rest), error))
            return false;
    }
    return true;
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    return name_list_load(read_lines, content, size, error);
}

/* Text that is not JSON, and not mostly paths or columns, as other kinds of list are. */
static bool recognise(struct bytes head, const char *file_name)
{
    (void)file_name;
    if (head.size == 0 || head.data[0] == '{' || memchr(head.data, '\0', head.size))
        return false;
    size_t names = 0, others = 0;
    while (head.size > 0) {
        struct bytes line = lines_take(&head);
        if (line.size > 0 && line.data[0] != '#')
            ++*(memchr(line.data, ',', line.size) || memchr(line.data, '/', line.size) ? &others
                                                                                       : &names);
    }
    return names > 0 && names >= others;
}

const struct data_kind crc_name_lists = {
    .name = "a list of key names",
    .is_text = true,
    .recognise = recognise,
    .load = load,
    .free = name_list_free,
};

struct bytes name_lists_find(struct context *context, const struct data_kind *kind, uint32_t hash,
                             bool numbered)
{
    struct bytes fallback = bytes_of("", 0);
    struct loaded_data file;
    for (size_t i = 0; context_data_file(context, kind, i, &file); i++) {
        const struct name_list *list = file.value;
        uint32_t item =
            list ? key_index_find(&list->index, KEY_COLUMN(list->names, hash), hash) : NO_ITEM;
        if (item == NO_ITEM)
            continue;
        struct bytes name = name_list_at(list, item);
        if (item < list->literal_count)
            return name;
        if (numbered && fallback.size == 0)
            fallback = name;
    }
    return fallback;
}
