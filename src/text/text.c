#include "text/text.h"

#include <strings.h>

#include "base/memory.h"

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

void text_convert_saved(struct buffer *content)
{
    struct bytes bytes = bytes_of(content->data, content->failed ? 0 : content->size);
    bool is_big = bytes_start_with(bytes, "\xFE\xFF");
    if (is_big || bytes_start_with(bytes, "\xFF\xFE")) {
        struct buffer utf8 = buffer_empty(content->limit);
        text_append_utf16(&utf8, bytes_of(bytes.data + 2, bytes.size - 2),
                          is_big ? ORDER_BIG : ORDER_LITTLE);
        buffer_free(content);
        *content = utf8;
    } else if (bytes_start_with(bytes, "\xEF\xBB\xBF")) {
        content->size -= 3;
        memmove(content->data, content->data + 3, content->size);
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

static void append_hex_escape(struct buffer *out, uint8_t byte)
{
    char escape[4] = {'\\', 'x'};
    text_write_hex(escape + 2, &byte, 1);
    buffer_append(out, escape, sizeof escape);
}

static void append_escape(struct buffer *out, uint8_t byte)
{
    static const char escaped[] = "\\\n\r\t";
    static const char letters[] = "\\nrt";
    const char *known = byte != 0 ? strchr(escaped, byte) : NULL;
    if (known)
        buffer_append(out, (char[]){'\\', letters[known - escaped]}, 2);
    else
        append_hex_escape(out, byte);
}

/* For U+0080 to U+00FF. */
static void append_escaped_latin1(struct buffer *out, uint8_t byte)
{
    if (!is_control(byte)) {
        text_append_code_point(out, byte);
        return;
    }
    append_hex_escape(out, C1_LEAD);
    append_hex_escape(out, byte);
}

/* Escapes backslashes and control characters, except those in `spared`. */
static void append_escaped_except(struct buffer *out, struct bytes text, const char *spared)
{
    bool is_latin1 = !utf8_is_valid(text);
    size_t copied = 0;
    for (size_t i = 0; i < text.size; i++) {
        const uint8_t *at = text.data + i;
        bool is_converted = is_latin1 && *at >= 0x80;
        size_t length =
            is_converted || *at == '\\' ? 1 : utf8_control_length(at, text.data + text.size);
        if (length == 0 || (*at != 0 && strchr(spared, *at)))
            continue;
        buffer_append(out, text.data + copied, i - copied);
        copied = i + length;
        if (length == 2 || is_converted)
            append_escaped_latin1(out, at[length - 1]);
        else
            append_escape(out, *at);
    }
    if (copied < text.size)
        buffer_append(out, text.data + copied, text.size - copied);
}

void text_append_escaped(struct buffer *out, struct bytes text)
{
    append_escaped_except(out, text, "");
}

void text_append_lines(struct buffer *out, struct bytes text)
{
    append_escaped_except(out, text, "\\\n\r\t");
}

void text_append_field(struct buffer *out, struct bytes text, char end)
{
    /* LibreOffice looks for a quote past any spaces. */
    size_t first = 0;
    while (first < text.size && text.data[first] == ' ')
        first++;
    if (first < text.size && text.data[first] != 0 && strchr("\"=+-@", text.data[first])) {
        buffer_append(out, text.data, first);
        append_hex_escape(out, text.data[first]);
        text = bytes_of(text.data + first + 1, text.size - first - 1);
    }
    text_append_escaped(out, text);
    buffer_append_byte(out, (uint8_t)end);
}

void text_flatten(struct buffer *text)
{
    size_t kept = 0;
    for (size_t i = 0; i < text->size;) {
        struct bytes rest = bytes_of(text->data + i, text->size - i);
        size_t length = bytes_start_with(rest, "\r\n")
                            ? 2
                            : utf8_control_length(rest.data, rest.data + rest.size);
        text->data[kept++] = length > 0 ? ' ' : rest.data[0];
        i += MAX(length, 1);
    }
    text->size = kept;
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
