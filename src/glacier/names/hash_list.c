/*
 * hash_list.txt has comments that start with '#', and then a line for each id:
 *
 *     ID.TYPE,a path, a hint or nothing
 *
 * Its source form is a JSON array of {"hash", "path", "hint"}. The full list passes 200 MB, so the
 * text is kept as it was read, and the index holds only where each line starts.
 */
#include "glacier/names/hash_list.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/hash_index.h"
#include "base/memory.h"
#include "format/data_json.h"
#include "format/formats.h"
#include "glacier/names/resource_id.h"
#include "text/lines.h"

#define SEPARATORS ",;\t|"
#define PLATFORM_PREFIX ".pc_" /* starts the extension of a path */
#define MAX_SOURCE_FORM (128 * MIB)

enum {
    MAX_TITLE = 8192, /* six times the longest known path; each use hashes it */
};

struct hash_list {
    uint8_t *text;
    size_t size;
    uint32_t *starts;
    size_t count, capacity;
    struct hash_index index;
};

/* A spreadsheet may have saved it with another separator, and with the id in quotes. */
static bool split_line(struct bytes line, uint64_t *id, struct bytes *title)
{
    size_t quotes = bytes_start_with(line, "\"");
    size_t separator = quotes + ID_DIGITS;
    if (line.size <= separator || !resource_id_parse((const char *)line.data + quotes, id))
        return false;
    bool has_type = line.data[separator] == '.';
    const char *separators = has_type ? SEPARATORS : ","; /* other tables start with such ids too */
    separator += (has_type ? 1U + TYPE_LENGTH : 0U) + quotes;
    if (separator >= line.size || !memchr(separators, line.data[separator], strlen(separators)))
        return false;
    *title = lines_trim(bytes_of(line.data + separator + 1, line.size - separator - 1));
    return true;
}

static struct bytes title_at(const struct hash_list *list, uint32_t number, uint64_t *id)
{
    struct bytes rest =
        bytes_of(list->text + list->starts[number], list->size - list->starts[number]);
    struct bytes title = {0};
    split_line(lines_take(&rest), id, &title);
    return title;
}

/* If the id is not there, `probe` is left ready for inserting it. */
static struct bytes search(const struct hash_list *list, uint64_t id, struct hash_probe *probe)
{
    *probe = hash_index_probe(&list->index, hash_pair(id, 0));
    for (uint32_t number; hash_probe_next(probe, &number);) {
        uint64_t found = 0;
        struct bytes title = title_at(list, number, &found);
        if (found == id)
            return title;
    }
    return bytes_of("", 0);
}

static size_t count_possible_entries(struct bytes rest)
{
    size_t count = 0;
    while (rest.size > 0)
        count += lines_take(&rest).size > ID_DIGITS;
    return count;
}

static bool index_lines(struct hash_list *list, struct error *error)
{
    struct bytes rest = bytes_of(list->text, list->size);
    list->capacity = count_possible_entries(rest);
    list->starts = memory_zeroed(list->capacity, sizeof *list->starts);
    if (!list->starts || !hash_index_reset(&list->index, list->capacity))
        return error_no_memory(error);
    while (rest.size > 0) {
        uint32_t start = (uint32_t)(rest.data - list->text);
        struct hash_probe probe;
        struct bytes title;
        uint64_t id;
        if (split_line(lines_take(&rest), &id, &title) && title.size > 0 &&
            (size_t)(rest.data - list->text) - start <= MAX_TITLE &&
            search(list, id, &probe).size == 0) {
            hash_probe_insert(&probe, (uint32_t)list->count);
            list->starts[list->count++] = start;
        }
    }
    return true;
}

static const char *string_in(const cJSON *item, const char *key)
{
    const char *string = data_json_string(item, key);
    return string ? string : "";
}

static bool convert_source_form(struct buffer *content, struct error *error)
{
    if (content->size > MAX_SOURCE_FORM) {
        format_error(error, NO_OFFSET, "a JSON list may not pass %zu MiB", MAX_SOURCE_FORM / MIB);
        return error_remedy(error, "use hash_list.txt instead");
    }
    cJSON *root = data_json_parse(content, error);
    if (!root)
        return error_remedy(error, "download this list again");
    buffer_rewind(content, 0);
    for (const cJSON *item = root->child; item; item = item->next) {
        const char *path = string_in(item, "path");
        buffer_printf(content, "%s,%s\n", string_in(item, "hash"),
                      *path != '\0' ? path : string_in(item, "hint"));
    }
    cJSON_Delete(root);
    return buffer_check(content, error);
}

static bool is_source_form(struct bytes text)
{
    struct bytes head = lines_trim(bytes_of(text.data, MIN(text.size, DATA_HEAD_SIZE)));
    return bytes_start_with(head, "[") &&
           memmem(head.data, head.size, "\"hash\"", strlen("\"hash\"")) &&
           memmem(head.data, head.size, "\"path\"", strlen("\"path\""));
}

static bool recognise(struct bytes head, const char *file_name)
{
    (void)file_name;
    for (struct bytes rest = head, title; rest.size > 0;) {
        uint64_t id;
        if (split_line(lines_take(&rest), &id, &title))
            return true;
    }
    return is_source_form(head);
}

static void free_list(void *value)
{
    SCOPED_FREE struct hash_list *list = value;
    free(list->text);
    free(list->starts);
    hash_index_free(&list->index);
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    if (is_source_form(buffer_bytes(content)) && !convert_source_form(content, error))
        return NULL;
    struct hash_list *list = memory_zeroed_or_error(1, sizeof *list, error);
    if (!list)
        return NULL;
    list->size = content->size;
    list->text = buffer_detach(content);
    if (!list->text || !index_lines(list, error)) {
        free_list(list);
        return NULL;
    }
    *size = list->size + list->capacity * sizeof *list->starts + hash_index_footprint(&list->index);
    return list;
}

const struct data_kind glacier_hash_lists = {
    .name = "a list of HITMAN's resource paths",
    .is_text = true,
    .recognise = recognise,
    .load = load,
    .free = free_list,
};

/* A note may follow the path: a contract's kind and name in parentheses, or further columns. */
static struct bytes without_note(struct bytes text)
{
    const uint8_t *end = text.data + text.size;
    const uint8_t *start = text.data + bytes_start_with(text, "\"");
    const uint8_t *at = memmem(text.data, text.size, PLATFORM_PREFIX, strlen(PLATFORM_PREFIX));
    while (at && at < end && !strchr(SEPARATORS "\"(", *at))
        at++;
    return at ? bytes_of(start, (size_t)(at - start)) : text;
}

struct resource_title hash_list_find(struct context *context, uint64_t id)
{
    struct resource_title hint = {.text = bytes_of("", 0)};
    struct loaded_data list;
    for (size_t i = 0; context_data_file(context, &glacier_hash_lists, i, &list); i++) {
        struct hash_probe probe;
        struct bytes text = list.value ? search(list.value, id, &probe) : bytes_of("", 0);
        if (text.size == 0)
            continue;
        if (resource_id_of_path(text) == id)
            return (struct resource_title){text, true};
        struct bytes path = without_note(text);
        if (resource_id_of_path(path) == id)
            return (struct resource_title){path, true};
        if (hint.text.size == 0)
            hint.text = text;
    }
    return hint;
}

struct bytes hash_list_title_of_file(struct context *context, const char *name)
{
    uint64_t id;
    char resource[ID_DIGITS + 1 + TYPE_LENGTH + 1] = "";
    if (resource_id_parse(name, &id) && name[ID_DIGITS] == '.' &&
        strcspn(name + ID_DIGITS + 1, ".") == TYPE_LENGTH)
        memcpy(resource, name, sizeof resource - 1);
    if (!resource_name_is_valid(resource))
        return bytes_of("", 0);

    struct resource_title title = hash_list_find(context, id);
    if (!title.is_path)
        return title.text;
    struct bytes source = resource_source_of_path(title.text);
    const uint8_t *slash = memrchr(source.data, '/', source.size);
    size_t start = slash ? (size_t)(slash + 1 - source.data) : 0;
    return bytes_of(source.data + start, source.size - start);
}

void hash_list_write_name(struct json *json, struct context *context, uint64_t id)
{
    struct resource_title title = hash_list_find(context, id);
    if (title.is_path)
        json_text(json, title.text);
    else
        resource_id_write_json(json, id);
}
