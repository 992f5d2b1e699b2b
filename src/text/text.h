/* Turning the text of game files into UTF-8 that is safe to show. */
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include "base/buffer.h"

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

bool utf8_is_valid(struct bytes text);

/* The code point of a character whose `length` came from utf8_length. */
uint32_t utf8_decode(const uint8_t *at, size_t length);

/* Surrogates and values past U+10FFFF become U+FFFD. */
void text_append_code_point(struct buffer *out, uint32_t code_point);
void text_append_utf16(struct buffer *out, struct bytes units, enum byte_order order);

/* As it is if it is UTF-8, and otherwise read, whole, as Latin-1. */
void text_append(struct buffer *out, struct bytes text);

/* The same, kept to one line: \\, \n, \r, \t, and \xNN for other control characters. */
void text_append_escaped(struct buffer *out, struct bytes text);

/* As one word for a shell, in quotes if it needs them. */
void text_append_shell_word(struct buffer *out, const char *word);

/* Replaces control characters and bytes that are not UTF-8 with '?', for logs and terminals. */
void text_make_printable(char *text);

/* Writes two lower-case digits for each byte, and no terminator. Returns the end. */
char *text_write_hex(char *to, const uint8_t *bytes, size_t size);

/* Reads 2 * `size` digits of either case. False at the first other character. */
bool text_parse_hex(const char *digits, uint8_t *bytes, size_t size);

/* Whether `name` ends in `suffix`, in any ASCII letter case. */
bool text_ends_with_nocase(const char *name, const char *suffix);

#endif
