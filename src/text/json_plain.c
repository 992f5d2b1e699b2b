#include "text/json_plain.h"

#include "base/memory.h"
#include "base/utf8.h"

enum {
    LANES = 16,
};

typedef uint8_t byte_vector __attribute__((vector_size(LANES)));
typedef int8_t signed_vector __attribute__((vector_size(LANES)));

const uint8_t *json_skip_plain_ascii(const uint8_t *at, const uint8_t *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t special = json_special_bytes(load_u64(at, ORDER_LITTLE));
        if (special != 0)
            return at + __builtin_ctzll(special) / 8;
    }
    return at;
}

static bool is_special_ascii(uint8_t byte)
{
    return byte < 0x20 || byte == '"' || byte == '\\' || byte == 0x7F;
}

const uint8_t *json_find_escaped_ascii(const uint8_t *at, const uint8_t *end)
{
    for (; end - at >= 8; at += 8) {
        uint64_t word = load_u64(at, ORDER_LITTLE);
        uint64_t is_high = word & 0x8080808080808080;
        /* Other bytes than ASCII are replaced by '@'. */
        uint64_t special = json_special_bytes((word & ~(is_high / 0x80 * 0xFF)) | is_high >> 1);
        if (special != 0)
            return at + __builtin_ctzll(special) / 8;
    }
    while (at < end && !is_special_ascii(*at))
        at++;
    return at;
}

/* The first and the last byte, which lack a neighbour. */
static bool has_plain_ends(const uint8_t *first, const uint8_t *end)
{
    size_t length = utf8_length(first, end);
    bool starts_well = length == 1 ? !is_special_ascii(*first) && !utf8_is_continuation(first[1])
                                   : length > 1 && length < 4 && !utf8_control_length(first, end);
    return starts_well && end[-2] < 0xE0 && end[-1] < 0xC0 && !is_special_ascii(end[-1]);
}

/* Checks sixteen bytes at a time, each with the one before it and the one after it. Inlined, its
 * registers would slow the short path. */
__attribute__((noinline)) bool json_copy_long_plain(uint8_t *to, struct bytes text)
{
    if (text.size < LANES + 2 || !has_plain_ends(text.data, text.data + text.size))
        return false;
    const size_t last = text.size - LANES - 2;
    signed_vector faults = {0};
    for (size_t i = 0;; i = MIN(i + LANES, last)) {
        byte_vector before, byte, after;
        memcpy(&before, text.data + i, LANES);
        memcpy(&byte, text.data + i + 1, LANES);
        memcpy(&after, text.data + i + 2, LANES);
        memcpy(to + i, &before, LANES);
        memcpy(to + i + 2, &after, LANES);
        faults |= (byte <= 0x1F) | (byte == '"') | (byte == '\\') | (byte == 0x7F);
        /* As signed numbers, the continuations are the lowest of all. */
        signed_vector continues = (signed_vector)after < (int8_t)0xC0;
        signed_vector is_low = (signed_vector)after < (int8_t)0xA0;
        faults |= continues ^ (((byte & 0xC0) == 0xC0) | ((before & 0xE0) == 0xE0));
        /* Overlong forms, C1 controls, surrogates, and four bytes. */
        faults |= ((byte & 0xFE) == 0xC0) | (((byte == 0xE0) | (byte == C1_LEAD)) & is_low) |
                  ((byte == 0xED) & ~is_low) | ((byte & 0xF0) == 0xF0);
        if (i == last)
            break;
    }
    uint64_t halves[2];
    memcpy(halves, &faults, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}
