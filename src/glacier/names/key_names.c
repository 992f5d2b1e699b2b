/*
 * A list is either text with a name on each line, or a hash_list.hmla, little-endian:
 *
 *     "HMLA", u32 version, u32 CRC-32 of the rest,
 *     three sections: u32 count, and for each a u32 key and a terminated name
 */
#include "glacier/names/key_names.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <zlib.h>

#include "base/bounds.h"
#include "base/cursor.h"
#include "base/hash.h"
#include "base/hash_index.h"
#include "base/memory.h"
#include "text/lines.h"

#define HMLA_MAGIC "HMLA"

enum {
    HMLA_CHECKSUM_OFFSET = 8,
    HMLA_SECTIONS = 3,
    MAX_KEY_NAME = 1024,
};

struct named_key {
    uint32_t key;
    uint32_t start, length; /* in `text` */
};

struct key_list {
    uint8_t *text;
    struct named_key *keys;
    size_t count, capacity;
    struct hash_index index;
};

uint32_t key_of_name(struct bytes name)
{
    return (uint32_t)crc32_z(0, name.data, name.size);
}

static bool add_name(struct key_list *list, uint32_t key, struct bytes name, struct error *error)
{
    if (name.size == 0 || name.size > MAX_KEY_NAME)
        return true;
    if (list->count == MAX_ENTRY_COUNT)
        return format_error(error, NO_OFFSET, "its names pass the limit of %zu", MAX_ENTRY_COUNT);
    if (!ARRAY_RESERVE(list->keys, list->capacity, list->count + 1))
        return error_no_memory(error);
    list->keys[list->count++] =
        (struct named_key){key, (uint32_t)(name.data - list->text), (uint32_t)name.size};
    return true;
}

static bool read_hmla(struct key_list *list, struct bytes content, struct error *error)
{
    struct cursor in = cursor_over(content, ORDER_LITTLE, error);
    cursor_seek(&in, HMLA_CHECKSUM_OFFSET);
    uint32_t checksum = cursor_u32(&in);
    if (checksum != crc32_z(0, in.next, cursor_remaining(&in)))
        cursor_fail(&in, "the CRC-32 does not match the content");
    for (unsigned section = 0; section < HMLA_SECTIONS; section++) {
        size_t count = cursor_count(&in, cursor_u32(&in), sizeof(uint32_t) + 1, "names");
        for (size_t i = 0; i < count && cursor_ok(&in); i++) {
            uint32_t key = cursor_u32(&in);
            if (!add_name(list, key, cursor_string(&in), error))
                return false;
        }
    }
    return cursor_ok(&in) || error_remedy(error, "download this list again");
}

static bool read_lines(struct key_list *list, struct bytes rest, struct error *error)
{
    while (rest.size > 0) {
        struct bytes name = lines_take(&rest);
        if (!add_name(list, key_of_name(name), name, error))
            return false;
    }
    return true;
}

static const struct named_key *search(const struct key_list *list, uint32_t key,
                                      struct hash_probe *probe)
{
    *probe = hash_index_probe(&list->index, hash_pair(key, 0));
    for (uint32_t number; hash_probe_next(probe, &number);) {
        if (list->keys[number].key == key)
            return &list->keys[number];
    }
    return NULL;
}

static bool index_keys(struct key_list *list, struct error *error)
{
    if (!hash_index_reset(&list->index, list->count))
        return error_no_memory(error);
    for (uint32_t i = 0; i < list->count; i++) {
        struct hash_probe probe;
        if (!search(list, list->keys[i].key, &probe))
            hash_probe_insert(&probe, i);
    }
    return true;
}

static bool is_hmla(struct bytes content)
{
    return bytes_start_with(content, HMLA_MAGIC) &&
           memchr(content.data, '\0', MIN(content.size, HMLA_CHECKSUM_OFFSET));
}

static bool looks_like_name(struct bytes line)
{
    for (size_t i = 0; i < line.size; i++) {
        if (!isalnum(line.data[i]) && line.data[i] != '_' && line.data[i] != ' ')
            return false;
    }
    return true;
}

/* A plain list has no signature, so it is any text that is mostly identifiers. */
static bool recognise(struct bytes head, const char *file_name)
{
    (void)file_name;
    size_t names = 0;
    size_t others = 0;
    for (struct bytes rest = head; rest.size > 0;) {
        struct bytes line = lines_take(&rest);
        if (line.size > 0 && line.data[0] != '#')
            ++*(looks_like_name(line) ? &names : &others);
    }
    return is_hmla(head) || (names > 0 && names >= others && !memchr(head.data, '\0', head.size));
}

static void free_list(void *value)
{
    struct key_list *list = value;
    free(list->text);
    free(list->keys);
    hash_index_free(&list->index);
    free(list);
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    struct key_list *list = memory_zeroed(1, sizeof *list);
    if (!list) {
        error_no_memory(error);
        return NULL;
    }
    struct bytes text = {.size = content->size};
    text.data = list->text = buffer_detach(content);
    if (!text.data || !(is_hmla(text) ? read_hmla : read_lines)(list, text, error) ||
        !index_keys(list, error)) {
        free_list(list);
        return NULL;
    }
    *size = text.size + list->capacity * sizeof *list->keys + hash_index_footprint(&list->index);
    return list;
}

const struct data_kind glacier_key_lists = {
    .name = "a list of HITMAN's keys",
    .is_text = true,
    .recognise = recognise,
    .load = load,
    .free = free_list,
};

struct bytes key_name_find(struct context *context, uint32_t key)
{
    struct loaded_data data;
    for (size_t i = 0; context_data_file(context, &glacier_key_lists, i, &data); i++) {
        const struct key_list *list = data.value;
        struct hash_probe probe;
        const struct named_key *found = list ? search(list, key, &probe) : NULL;
        if (found)
            return bytes_of(list->text + found->start, found->length);
    }
    return bytes_of("", 0);
}

struct bytes key_spell(struct context *context, uint32_t key, char digits[KEY_DIGITS_SIZE])
{
    struct bytes name = key_name_find(context, key);
    if (name.size > 0)
        return name;
    snprintf(digits, KEY_DIGITS_SIZE, "%08" PRIX32, key);
    return bytes_of(digits, KEY_DIGITS_SIZE - 1);
}

void json_key_name(struct json *json, struct context *context, uint32_t key)
{
    char digits[KEY_DIGITS_SIZE];
    json_text(json, key_spell(context, key, digits));
}
