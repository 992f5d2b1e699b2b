#include "tool/diff/values/json_text.h"

#include "base/memory.h"
#include "text/json.h"
#include "text/json_plain.h"
#include "text/text.h"
#include "tool/output.h"

enum {
    UNICODE_ESCAPE_SIZE = sizeof "\\uNNNN" - 1,
    SURROGATE_BITS = 10,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    FIRST_OF_PAIRS = 0x10000,
};

struct json_part {
    struct bytes key; /* with its quotes */
    struct bytes value;
};

static struct bytes after(struct bytes text, size_t count)
{
    return count > 0 ? bytes_of(text.data + count, text.size - count) : text;
}

/* The position of the quote that ends the string which starts at `start`. */
static size_t closing_quote(struct bytes text, size_t start)
{
    size_t at = start + 1;
    while (at < text.size && text.data[at] != '"')
        at += text.data[at] == '\\' ? 2 : 1;
    return MIN(at, text.size - 1);
}

/* The value that `text` starts with. */
static struct bytes first_value(struct bytes text)
{
    size_t depth = 0;
    for (size_t at = 0; at < text.size; at++) {
        uint8_t byte = text.data[at];
        bool closes = byte == '}' || byte == ']';
        if (depth == 0 && (closes || json_is_separator(byte)))
            return bytes_of(text.data, at);
        if (byte == '"')
            at = closing_quote(text, at);
        else if (byte == '{' || byte == '[')
            depth++;
        else if (closes)
            depth--;
    }
    return text;
}

static struct bytes take_value(struct bytes *rest)
{
    while (rest->size > 0 && json_is_separator(rest->data[0]))
        *rest = after(*rest, 1);
    struct bytes value = first_value(*rest);
    *rest = after(*rest, value.size);
    return value;
}

static bool take_part(struct bytes *rest, struct json_part *part)
{
    part->key = take_value(rest);
    part->value = take_value(rest);
    return part->value.size > 0;
}

/* Empty if there is none. */
static struct json_part find_member(struct bytes object, const char *key)
{
    struct bytes rest = after(object, bytes_start_with(object, "{") ? 1 : object.size);
    for (struct json_part part; take_part(&rest, &part);) {
        if (bytes_equal(json_string_body(part.key), bytes_of_string(key)))
            return part;
    }
    return (struct json_part){0};
}

struct bytes json_member(struct bytes object, const char *key)
{
    return find_member(object, key).value;
}

void json_remove_member(struct buffer *object, const char *key)
{
    struct json_part member = find_member(buffer_bytes(object), key);
    if (member.value.size == 0)
        return;
    size_t start = (size_t)(member.key.data - object->data);
    size_t end = (size_t)(member.value.data - object->data) + member.value.size;
    while (end < object->size && json_is_separator(object->data[end]))
        end++;
    memmove(object->data + start, object->data + end, object->size - end);
    object->size -= end - start;
}

struct bytes json_string_body(struct bytes value)
{
    return value.size >= 2 && value.data[0] == '"' ? bytes_of(value.data + 1, value.size - 2)
                                                   : (struct bytes){0};
}

const uint8_t *json_word_end(const uint8_t *at, const uint8_t *end)
{
    do
        at++;
    while (at < end && !json_is_separator(*at) && *at != ']' && *at != '}' &&
           *at < JSON_FIRST_TYPE);
    return at;
}

static bool read_unicode_escape(const uint8_t *at, const uint8_t *end, uint32_t *unit)
{
    uint8_t digits[2];
    if (end - at < UNICODE_ESCAPE_SIZE || at[0] != '\\' || at[1] != 'u' ||
        !text_parse_hex((const char *)at + 2, digits, sizeof digits))
        return false;
    *unit = load_u16(digits, ORDER_BIG);
    return true;
}

static bool is_surrogate(uint32_t unit, uint32_t first)
{
    return unit >> SURROGATE_BITS == first >> SURROGATE_BITS;
}

static uint32_t take_escape(const uint8_t **at, const uint8_t *end)
{
    static const char letters[] = "bfnrt";
    static const uint8_t meanings[] = "\b\f\n\r\t";
    uint32_t unit, low;
    if (!read_unicode_escape(*at, end, &unit)) {
        uint8_t letter = (*at)[1];
        const char *known = memchr(letters, letter, sizeof letters - 1);
        *at += 2;
        return known ? meanings[known - letters] : letter;
    }
    *at += UNICODE_ESCAPE_SIZE;
    if (!is_surrogate(unit, HIGH_SURROGATE) || !read_unicode_escape(*at, end, &low) ||
        !is_surrogate(low, LOW_SURROGATE))
        return unit;
    *at += UNICODE_ESCAPE_SIZE;
    return FIRST_OF_PAIRS + ((unit - HIGH_SURROGATE) << SURROGATE_BITS) + (low - LOW_SURROGATE);
}

/* A byte that is not UTF-8 is read as Latin-1. */
static uint32_t take_character(const uint8_t **at, const uint8_t *end)
{
    if (**at == '\\' && end - *at > 1)
        return take_escape(at, end);
    size_t length = utf8_length(*at, end);
    uint32_t code_point = length > 1 ? utf8_decode(*at, length) : **at;
    *at += MAX(length, 1);
    return code_point;
}

struct bytes json_take_string(const uint8_t **at, const uint8_t *end, struct buffer *scratch)
{
    const uint8_t *start = *at + 1;
    const uint8_t *next = json_skip_plain_ascii(start, end);
    struct bytes body = bytes_of(start, (size_t)(next - start));
    if (next < end && *next != '"') {
        buffer_rewind(scratch, 0);
        buffer_append(scratch, body.data, body.size);
        while (next < end && *next != '"') {
            json_append_character(scratch, take_character(&next, end));
            start = next;
            next = json_skip_plain_ascii(start, end);
            buffer_append(scratch, start, (size_t)(next - start));
        }
        need_memory(!scratch->failed);
        body = buffer_bytes(scratch);
    }
    *at = next + (next < end);
    return body;
}

void json_append_value(struct buffer *out, struct bytes text)
{
    SCOPED(buffer_free) struct buffer scratch = buffer_empty(SIZE_MAX);
    const uint8_t *at = text.data, *end = at + text.size;
    size_t depth = 0;
    do {
        const uint8_t *start = at;
        if (*at == '"') {
            struct bytes body = json_take_string(&at, end, &scratch);
            buffer_append_byte(out, '"');
            buffer_append(out, body.data, body.size);
            buffer_append_byte(out, '"');
        } else if (*at == ',' || *at == ':') {
            buffer_append(out, *at++ == ',' ? ", " : ": ", 2);
        } else if (*at == '{' || *at == '[' || *at == '}' || *at == ']') {
            depth = *at == '{' || *at == '[' ? depth + 1 : depth - 1;
            buffer_append_byte(out, *at++);
        } else if (*at <= ' ' || *at >= JSON_FIRST_TYPE) {
            at++;
        } else {
            at = json_word_end(at, end);
            buffer_append(out, start, (size_t)(at - start));
        }
    } while (depth > 0 && at < end);
}
