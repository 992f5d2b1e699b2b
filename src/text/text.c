#include "text/text.h"

#include <strings.h>

enum {
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_END = 0xE000,
    REPLACEMENT_CHARACTER = 0xFFFD,
    LAST_CODE_POINT = 0x10FFFF,
};

void text_append_code_point(struct buffer *out, uint32_t code_point)
{
    if (code_point < 0x80) {
        buffer_append_byte(out, (uint8_t)code_point);
        return;
    }
    if (code_point > LAST_CODE_POINT ||
        (code_point >= HIGH_SURROGATE && code_point < SURROGATE_END))
        code_point = REPLACEMENT_CHARACTER;
    size_t length = 2 + (size_t)(code_point >= 0x800) + (size_t)(code_point >= 0x10000);
    uint8_t encoded[4];
    for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
        encoded[i] = 0x80 | (code_point & 0x3F);
    encoded[0] = (uint8_t)(0xFF00U >> length | code_point);
    buffer_append(out, encoded, length);
}

void text_append_utf16(struct buffer *out, struct bytes units, enum byte_order order)
{
    for (size_t i = 0; i + 2 <= units.size; i += 2) {
        uint32_t unit = load_u16(units.data + i, order);
        if (unit >= HIGH_SURROGATE && unit < LOW_SURROGATE && i + 4 <= units.size) {
            uint32_t low = load_u16(units.data + i + 2, order);
            if (low >= LOW_SURROGATE && low < SURROGATE_END) {
                unit = 0x10000 + ((unit - HIGH_SURROGATE) << 10) + (low - LOW_SURROGATE);
                i += 2;
            }
        }
        text_append_code_point(out, unit);
    }
}

void text_append(struct buffer *out, struct bytes text)
{
    if (utf8_is_valid(text)) {
        buffer_append(out, text.data, text.size);
        return;
    }
    for (size_t i = 0; i < text.size; i++)
        text_append_code_point(out, text.data[i]);
}

static void append_escape(struct buffer *out, uint8_t byte)
{
    static const char escaped[] = "\\\n\r\t";
    static const char letters[] = "\\nrt";
    const char *known = byte != 0 ? strchr(escaped, byte) : NULL;
    char escape[4] = {'\\', 'x'};
    if (known)
        escape[1] = letters[known - escaped];
    else
        text_write_hex(escape + 2, &byte, 1);
    buffer_append(out, escape, known ? 2 : 4);
}

void text_append_escaped(struct buffer *out, struct bytes text)
{
    bool is_latin1 = !utf8_is_valid(text);
    size_t copied = 0;
    for (size_t i = 0; i < text.size; i++) {
        uint8_t byte = text.data[i];
        if (byte >= 0x80 ? !is_latin1 : !ascii_is_control(byte) && byte != '\\')
            continue;
        buffer_append(out, text.data + copied, i - copied);
        copied = i + 1;
        if (byte >= 0x80)
            text_append_code_point(out, byte);
        else
            append_escape(out, byte);
    }
    if (copied < text.size)
        buffer_append(out, text.data + copied, text.size - copied);
}

void text_append_shell_word(struct buffer *out, const char *word)
{
    static const char safe[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-./";
    const char *quote = word[0] != '\0' && word[strspn(word, safe)] == '\0' ? "" : "'";
    buffer_append_string(out, quote);
    for (; *word != '\0'; word++) {
        if (*word == '\'')
            buffer_append_string(out, "'\\''");
        else
            buffer_append(out, word, 1);
    }
    buffer_append_string(out, quote);
}

char *text_write_hex(char *to, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < size; i++) {
        *to++ = digits[bytes[i] >> 4];
        *to++ = digits[bytes[i] & 15];
    }
    return to;
}

static int digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

bool text_parse_hex(const char *digits, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        int high = digit_value(digits[2 * i]);
        int low = high < 0 ? -1 : digit_value(digits[2 * i + 1]);
        if (low < 0)
            return false;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    return true;
}

bool text_ends_with_nocase(const char *name, const char *suffix)
{
    size_t name_length = strlen(name);
    size_t suffix_length = strlen(suffix);
    return name_length >= suffix_length &&
           strcasecmp(name + name_length - suffix_length, suffix) == 0;
}
