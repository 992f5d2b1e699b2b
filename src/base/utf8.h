/* Reading UTF-8, and ASCII letter case whatever the locale. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/bytes.h"

/* The length of the valid UTF-8 character that starts at `at`, or 0. `at` is before `end`. */
static inline size_t utf8_length(const uint8_t *at, const uint8_t *end)
{
    uint8_t lead = at[0];
    if (lead < 0x80)
        return 1;
    if (lead < 0xC2 || end - at < 2 || (at[1] & 0xC0) != 0x80)
        return 0;
    if (lead < 0xE0)
        return 2;
    if (end - at < 3 || (at[2] & 0xC0) != 0x80)
        return 0;
    if (lead < 0xF0) /* neither overlong nor a surrogate */
        return (lead == 0xE0 && at[1] < 0xA0) || (lead == 0xED && at[1] > 0x9F) ? 0 : 3;
    if (lead > 0xF4 || end - at < 4 || (at[3] & 0xC0) != 0x80)
        return 0;
    return (lead == 0xF0 && at[1] < 0x90) || (lead == 0xF4 && at[1] > 0x8F) ? 0 : 4;
}

static inline bool utf8_is_continuation(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

bool utf8_is_valid(struct bytes text);

/* The code point of a character whose `length` came from utf8_length. */
uint32_t utf8_decode(const uint8_t *at, size_t length);

enum {
    C1_LEAD = 0xC2, /* a C1 control is this byte, and then its code point */
};

/* C0, DEL and C1. */
static inline bool is_control(uint32_t code_point)
{
    return code_point < 0x20 || (code_point >= 0x7F && code_point < 0xA0);
}

/* The length of the control character at `at`, or 0. `at` is before `end`. */
static inline size_t utf8_control_length(const uint8_t *at, const uint8_t *end)
{
    if (at[0] < 0x80)
        return is_control(at[0]);
    return at[0] == C1_LEAD && utf8_length(at, end) == 2 && is_control(at[1]) ? 2 : 0;
}

/* The same for the overrides, embeddings and isolates, which reorder the text around them. */
size_t utf8_override_length(const uint8_t *at, const uint8_t *end);

/* Replaces each byte of those two kinds, and any that is not UTF-8, with '?', for messages. */
void utf8_make_printable(char *text);

static inline uint8_t ascii_lower(uint8_t byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte | 0x20 : byte;
}

/* Writes `text.size` bytes and no terminator, and returns them. */
struct bytes ascii_copy_lower(void *to, struct bytes text);

#endif
