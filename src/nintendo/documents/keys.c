#include "nintendo/documents/keys.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "base/text.h"

/* Adds a number to `key` until it is new. False if memory is short. */
static bool make_distinct(struct keys *keys, struct buffer *key)
{
    size_t stem_size = key->size;
    size_t count = keys->seen.count;
    if (!ARRAY_RESERVE(keys->uses, keys->capacity, count + 1))
        return false;
    keys->uses[count] = 1;
    uint32_t stem = string_set_add(&keys->seen, buffer_bytes(key));
    uint32_t number = stem;
    while (number < count && !key->failed) {
        buffer_rewind(key, stem_size);
        buffer_printf(key, "~%u", (unsigned)++keys->uses[stem]);
        number = string_set_add(&keys->seen, buffer_bytes(key));
    }
    return number == count && !key->failed;
}

void keys_write(struct keys *keys, const struct document *document, struct bytes key)
{
    if (keys->are_distinct) {
        json_key_text(document->json, key);
        return;
    }
    char storage[KIB];
    struct buffer shown = buffer_over(storage, sizeof storage, SIZE_MAX);
    text_append(&shown, key); /* Latin-1 and UTF-8 may spell the same key */
    if (!make_distinct(keys, &shown))
        error_no_memory(document->error);
    json_key_text(document->json, buffer_bytes(&shown));
    buffer_free(&shown);
}

void keys_free(struct keys *keys)
{
    if (!keys->uses)
        return;
    string_set_free(&keys->seen);
    free(keys->uses);
}

struct bytes hash_text(uint64_t hash, size_t width, char storage[HASH_TEXT_SIZE])
{
    uint8_t digits[sizeof hash];
    store_u64(digits, hash, ORDER_BIG);
    text_write_hex(mempcpy(storage, "0x", 2), digits + sizeof digits - width, width);
    return bytes_of(storage, 2 + 2 * width);
}
