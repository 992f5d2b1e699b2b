/* A list has one name a line. A line with %d or %02d, or %u, also stands for numbered names. */
#include "format/name_lists.h"

#include <ctype.h>
#include <stdio.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/hash_index.h"
#include "base/memory.h"
#include "text/text.h"

#define MAX_LIST (16 * MIB) /* ten times the largest known */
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

static struct bytes text_of(const struct name_list *list, const struct name *name)
{
    return bytes_of(list->text.data + name->offset, name->size);
}

static const struct name *find(const struct name_list *list, uint32_t hash)
{
    struct hash_probe probe = hash_index_probe(&list->index, hash_pair(hash, 0));
    for (uint32_t number; hash_probe_next(&probe, &number);) {
        if (list->names[number].hash == hash)
            return &list->names[number];
    }
    return NULL;
}

static bool add(struct name_list *list, struct bytes name)
{
    if (name.size == 0 || name.size > MAX_LISTED_NAME || !utf8_is_valid(name))
        return true;
    if (!ARRAY_RESERVE(list->names, list->capacity, list->count + 1))
        return false;
    list->names[list->count++] =
        (struct name){name_hash(name), (uint32_t)list->text.size, (uint32_t)name.size};
    buffer_append(&list->text, name.data, name.size);
    return !list->text.failed;
}

/* `text` is terminated, and so is each line by its line end. */
static struct bytes next_line(const char **text)
{
    *text += strspn(*text, "\r\n");
    struct bytes line = bytes_of(*text, strcspn(*text, "\r\n"));
    *text += line.size;
    return line;
}

static struct bytes trim(struct bytes line)
{
    while (line.size > 0 && isblank(line.data[line.size - 1]))
        line.size--;
    while (line.size > 0 && isblank(line.data[0]))
        line = bytes_of(line.data + 1, line.size - 1);
    return line;
}

/* Blanks around a name may be part of it or a slip, and the hash will tell. */
static bool add_literal(struct name_list *list, struct bytes line)
{
    return add(list, line) && (trim(line).size == line.size || add(list, trim(line)));
}

static bool add_numbered(struct name_list *list, struct bytes line)
{
    line = trim(line);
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
        if (!add(list, bytes_of_string(name)))
            return false;
    }
    return true;
}

static bool add_lines(struct name_list *list, const char *text,
                      bool (*add_line)(struct name_list *list, struct bytes line))
{
    while (*text != '\0') {
        if (!add_line(list, next_line(&text)))
            return false;
    }
    return true;
}

static bool fill(struct name_list *list, const char *text)
{
    list->text = buffer_empty(MAX_BLOCK_SIZE);
    if (!add_lines(list, text, add_literal))
        return false;
    list->literal_count = list->count;
    if (!add_lines(list, text, add_numbered) || !hash_index_reset(&list->index, list->count))
        return false;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!find(list, list->names[i].hash))
            hash_index_add(&list->index, hash_pair(list->names[i].hash, 0), i);
    }
    return true;
}

static void free_list(void *value)
{
    struct name_list *list = value;
    buffer_free(&list->text);
    free(list->names);
    hash_index_free(&list->index);
    free(list);
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    if (content->size > MAX_LIST) {
        format_error(error, NO_OFFSET, "a list of AAMP names may not pass %zu MiB", MAX_LIST / MIB);
        return NULL;
    }
    struct name_list *list = memory_zeroed(1, sizeof *list);
    if (list && fill(list, buffer_string(content))) {
        *size = list->text.capacity + list->capacity * sizeof *list->names +
                hash_index_footprint(&list->index);
        return list;
    }
    if (list)
        free_list(list);
    error_no_memory(error);
    return NULL;
}

/* Text that is not JSON, and not mostly paths or columns, as the lists of other engines are. */
static bool recognise(struct bytes head, const char *file_name)
{
    (void)file_name;
    if (head.size == 0 || head.data[0] == '{' || memchr(head.data, '\0', head.size))
        return false;
    size_t line_count = 0, foreign_count = 0;
    for (const char *text = (const char *)head.data; *text != '\0';) {
        struct bytes line = next_line(&text);
        line_count += line.size > 0;
        foreign_count += strcspn((const char *)line.data, ",/\r\n") < line.size;
    }
    return 2 * foreign_count <= line_count;
}

const struct data_kind aamp_name_lists = {
    .name = "a list of AAMP keys",
    .is_text = true,
    .recognise = recognise,
    .load = load,
    .free = free_list,
};

void name_lists_gather(struct name_lists *lists, struct context *context)
{
    lists->count = 0;
    struct loaded_data file;
    for (size_t i = 0;
         lists->count < MAX_NAME_LISTS && context_data_file(context, &aamp_name_lists, i, &file);
         i++) {
        if (file.value)
            lists->lists[lists->count++] = file.value;
    }
}

struct bytes name_lists_find(const struct name_lists *lists, uint32_t hash)
{
    struct bytes numbered = bytes_of("", 0);
    for (size_t i = 0; i < lists->count; i++) {
        const struct name_list *list = lists->lists[i];
        const struct name *name = find(list, hash);
        if (name && name < list->names + list->literal_count)
            return text_of(list, name);
        if (name && numbered.size == 0)
            numbered = text_of(list, name);
    }
    return numbered;
}
