#include "text/key_set.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "text/decimal.h"
#include "text/text.h"

struct bytes key_set_claim(struct key_set *set, struct bytes key)
{
    size_t count = set->keys.count;
    if (!ARRAY_RESERVE(set->repeats, set->capacity, count + 1))
        return key;
    set->repeats[count] = 0;
    char storage[KIB];
    SCOPED(buffer_free) struct buffer spelling = buffer_over(storage, sizeof storage, SIZE_MAX);
    text_append(&spelling, key); /* Latin-1 and UTF-8 may spell the same key */
    size_t size = spelling.size;
    uint32_t holder = string_set_add(&set->keys, buffer_bytes(&spelling));
    uint32_t number = holder;
    while (number < count && !spelling.failed) {
        buffer_rewind(&spelling, size);
        buffer_printf(&spelling, "~%" PRIu32, ++set->repeats[holder] + 1);
        number = string_set_add(&set->keys, buffer_bytes(&spelling));
    }
    return number == count ? set->keys.strings[number] : key;
}

void key_set_write_number(struct key_set *set, struct json *json, uint64_t number)
{
    char digits[DECIMAL_SIZE];
    key_set_write(set, json, bytes_of(digits, (size_t)(decimal_unsigned(digits, number) - digits)));
}

void key_set_write_name_or_number(struct key_set *set, struct json *json, struct bytes name,
                                  uint64_t number)
{
    if (name.size > 0)
        key_set_write(set, json, name);
    else
        key_set_write_number(set, json, number);
}

void key_set_write_reference(const struct key_set *set, struct json *json, int64_t index)
{
    if ((uint64_t)index < set->keys.count)
        json_text(json, set->keys.strings[index]);
    else
        json_number(json, index);
}

void key_set_free(struct key_set *set)
{
    if (!set->repeats)
        return;
    string_set_free(&set->keys);
    free(set->repeats);
}
