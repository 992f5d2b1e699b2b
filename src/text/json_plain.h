/* The fast path of JSON strings: most text is valid UTF-8 that needs no escape. */
#ifndef TEXT_JSON_PLAIN_H
#define TEXT_JSON_PLAIN_H

#include "base/bytes.h"

/* The top bit of each byte that is not ASCII or needs an escape, and perhaps of later ones. */
static inline uint64_t json_special_bytes(uint64_t word)
{
    const uint64_t ones = 0x0101010101010101;
    /* A byte's top bit comes out set if it was set or DEL, or if a subtraction wraps there. */
    return (word | (word + ones) | (word - ones * 0x20) | ((word ^ ones * '"') - ones) |
            ((word ^ ones * '\\') - ones)) &
           ones * 0x80;
}

/* Skips ASCII that needs no escape, eight bytes at a time, up to the last few bytes. */
const uint8_t *json_skip_plain_ascii(const uint8_t *at, const uint8_t *end);

/* The first ASCII character that needs an escape, or `end`. */
const uint8_t *json_find_escaped_ascii(const uint8_t *at, const uint8_t *end);

bool json_copy_long_plain(uint8_t *to, struct bytes text);

/* Copies `text`, and returns true if it may stand in a JSON string as it is. False: unknown. */
__attribute__((always_inline)) static inline bool json_copy_plain(uint8_t *to, struct bytes text)
{
    const uint8_t *from = text.data;
    size_t size = text.size;
    uint64_t special = 1;
    /* Short text is a first and a last piece, which may overlap. */
    if (size >= 8 && size <= 16) {
        uint64_t first = load_u64(from, ORDER_LITTLE),
                 last = load_u64(from + size - 8, ORDER_LITTLE);
        store_u64(to, first, ORDER_LITTLE);
        store_u64(to + size - 8, last, ORDER_LITTLE);
        special = json_special_bytes(first) | json_special_bytes(last);
    } else if (size >= 4 && size < 8) {
        uint32_t first = load_u32(from, ORDER_LITTLE),
                 last = load_u32(from + size - 4, ORDER_LITTLE);
        store_u32(to, first, ORDER_LITTLE);
        store_u32(to + size - 4, last, ORDER_LITTLE);
        special = json_special_bytes((uint64_t)last << 32 | first);
    } else if (size > 0 && size < 4) {
        uint64_t first = to[0] = from[0], middle = to[size / 2] = from[size / 2];
        uint64_t last = to[size - 1] = from[size - 1];
        special = json_special_bytes(0x2020202020000000 | last << 16 | middle << 8 | first);
    }
    return special == 0 || size == 0 || json_copy_long_plain(to, text);
}

#endif
