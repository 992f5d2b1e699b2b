#include "glacier/documents/key_set.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"

enum {
    USUAL_KEY_SIZE = 256,
};

/* The number of the key that holds this spelling already; STRING_SET_NONE if it was free. */
static uint32_t claim(struct key_set *set, struct bytes key)
{
    size_t count = set->keys.count;
    if (!ARRAY_RESERVE(set->repeats, set->capacity, count + 1))
        return STRING_SET_NONE;
    set->repeats[count] = 0;
    uint32_t number = string_set_add(&set->keys, key);
    return number < count ? number : STRING_SET_NONE;
}

void key_set_write(struct key_set *set, struct json *json, struct bytes key)
{
    char storage[USUAL_KEY_SIZE];
    struct buffer spelling = buffer_over(storage, sizeof storage, SIZE_MAX);
    text_append(&spelling, key); /* Latin-1 must meet its UTF-8 twin */
    size_t size = spelling.size;
    uint32_t holder = claim(set, buffer_bytes(&spelling));
    if (holder != STRING_SET_NONE) {
        do {
            buffer_rewind(&spelling, size);
            buffer_printf(&spelling, "~%" PRIu32, ++set->repeats[holder] + 1);
        } while (!spelling.failed && claim(set, buffer_bytes(&spelling)) != STRING_SET_NONE);
    }
    json_key_text(json, buffer_bytes(&spelling));
    buffer_free(&spelling);
}

void key_set_free(struct key_set *set)
{
    string_set_free(&set->keys);
    free(set->repeats);
}
