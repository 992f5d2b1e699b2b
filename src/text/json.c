#include "text/json.h"

#include "base/murmur3.h"
#include "text/decimal.h"
#include "text/json_plain.h"
#include "text/text.h"
#include "text/uuid.h"

enum {
    INDENT = 2,
    INDENT_STEP = 16, /* spaces are written this many at a time, past the need */
    MAX_ESCAPE_SIZE = 6,
    MAX_ESCAPE_RUN = 32, /* texts are padded with NULs */
    MAX_HEX_ARRAY = 64,
    MAX_COMPARED_BLOB = 1024,
    SURROGATE_MASK = 0x7FF,
    FIRST_SURROGATE = 0xD800,
};

struct json json_writer(struct buffer *out)
{
    return (struct json){.out = out, .after_key = true};
}

void json_finish(struct json *json)
{
    buffer_append_byte(json->out, '\n');
}

struct json_mark json_mark(const struct json *json)
{
    return (struct json_mark){*json, json->out->size};
}

void json_rewind(struct json *json, const struct json_mark *mark)
{
    *json = mark->state;
    buffer_rewind(json->out, mark->size);
}

static inline char *write_new_line(char *at, size_t spaces)
{
    *at++ = '\n';
    memset(at, ' ', INDENT_STEP);
    for (size_t i = INDENT_STEP; i < spaces; i += INDENT_STEP)
        memset(at + i, ' ', INDENT_STEP);
    return at + spaces;
}

static void end_at(struct json *json, const char *end)
{
    json->out->size = (size_t)(end - (char *)json->out->data);
}

/* Puts quotes at `start` and at `end`. */
static void end_quoted(struct json *json, char *start, char *end)
{
    *start = *end = '"';
    end_at(json, end + 1);
}

/* Writes what goes before an item and leaves `room` for the item itself. NULL on failure. */
static inline char *begin_item(struct json *json, size_t room)
{
    size_t spaces = (size_t)json->depth * INDENT;
    char *at = (char *)buffer_reserve(json->out, 2 + spaces + INDENT_STEP + room);
    if (at && !json->after_key) {
        if (!json->is_first)
            *at++ = ',';
        if (json->line_depth == 0)
            at = write_new_line(at, spaces);
        else if (!json->is_first)
            *at++ = ' ';
    }
    json->after_key = json->is_first = false;
    return at;
}

void json_verbatim(struct json *json, struct bytes value)
{
    char *at = begin_item(json, value.size);
    if (at)
        end_at(json, mempcpy(at, value.data, value.size));
}

static void begin_container(struct json *json, char bracket, bool on_one_line)
{
    char *at = begin_item(json, 1);
    if (at) {
        *at = bracket;
        end_at(json, at + 1);
    }
    json->depth++;
    json->is_first = true;
    if (on_one_line && json->line_depth == 0)
        json->line_depth = json->depth;
}

static void end_container(struct json *json, char bracket)
{
    size_t spaces = (size_t)(json->depth - 1) * INDENT;
    char *at = (char *)buffer_reserve(json->out, 2 + spaces + INDENT_STEP);
    if (at) {
        if (!json->is_first && json->line_depth == 0)
            at = write_new_line(at, spaces);
        *at = bracket;
        end_at(json, at + 1);
    }
    if (json->line_depth == json->depth)
        json->line_depth = 0;
    json->depth--;
    json->after_key = json->is_first = false;
}

void json_begin_object(struct json *json)
{
    begin_container(json, '{', false);
}

void json_begin_array(struct json *json)
{
    begin_container(json, '[', false);
}

void json_begin_line_object(struct json *json)
{
    begin_container(json, '{', true);
}

void json_begin_line_array(struct json *json)
{
    begin_container(json, '[', true);
}

void json_end_object(struct json *json)
{
    end_container(json, '}');
}

void json_end_array(struct json *json)
{
    end_container(json, ']');
}

static bool needs_escape(uint8_t code_point)
{
    return is_control(code_point) || code_point == '"' || code_point == '\\';
}

/* Writes at most MAX_ESCAPE_SIZE characters, and returns their end. */
static inline char *write_escape(char *to, uint8_t byte)
{
    static const char letters[UINT8_MAX + 1] = {
        ['"'] = '"', ['\\'] = '\\', ['\n'] = 'n', ['\r'] = 'r', ['\t'] = 't'};
    if (letters[byte])
        return mempcpy(to, (char[]){'\\', letters[byte]}, 2);
    return text_write_hex(mempcpy(to, "\\u00", 4), &byte, 1);
}

/* Escapes `byte`, and a few C0 controls that follow from `at` on. Returns where they end. */
static const uint8_t *append_escapes(struct buffer *out, uint8_t byte, const uint8_t *at,
                                     const uint8_t *end)
{
    char escapes[(1 + MAX_ESCAPE_RUN) * MAX_ESCAPE_SIZE];
    char *to = write_escape(escapes, byte);
    for (size_t i = 0; i < MAX_ESCAPE_RUN && at != end && *at < 0x20; i++)
        to = write_escape(to, *at++);
    buffer_append(out, escapes, (size_t)(to - escapes));
    return at;
}

void json_append_character(struct buffer *out, uint32_t code_point)
{
    if (code_point <= UINT8_MAX && needs_escape((uint8_t)code_point))
        append_escapes(out, (uint8_t)code_point, NULL, NULL);
    else if ((code_point | SURROGATE_MASK) == (FIRST_SURROGATE | SURROGATE_MASK))
        buffer_printf(out, "\\u%04x", (unsigned)code_point);
    else
        text_append_code_point(out, code_point);
}

/* For text in which no ASCII needs an escape. False if it is not UTF-8. */
static bool append_run(struct buffer *out, struct bytes run)
{
    uint8_t *to = buffer_reserve(out, run.size);
    if (!to || json_copy_plain(to, run)) {
        out->size += to ? run.size : 0;
        return true;
    }
    const uint8_t *end = run.data + run.size;
    const uint8_t *copied = run.data;
    for (const uint8_t *at = run.data; at < end;) {
        size_t length = utf8_length(at, end);
        if (length == 0)
            return false;
        if (length == 2 && utf8_control_length(at, end) > 0) {
            buffer_append(out, copied, (size_t)(at - copied));
            json_append_character(out, at[1]);
            copied = at + length;
        }
        at += length;
    }
    buffer_append(out, copied, (size_t)(end - copied));
    return true;
}

/* False, with part of it appended, if `text` is not UTF-8. */
static bool append_utf8(struct buffer *out, struct bytes text)
{
    for (const uint8_t *at = text.data, *end = at + text.size; at < end;) {
        const uint8_t *escaped = json_find_escaped_ascii(at, end);
        if (!append_run(out, bytes_of(at, (size_t)(escaped - at))))
            return false;
        at = escaped < end ? append_escapes(out, *escaped, escaped + 1, end) : end;
    }
    return true;
}

void json_quote(struct buffer *out, struct bytes text)
{
    buffer_append_byte(out, '"');
    size_t start = out->size;
    if (text.size > 0 && !append_utf8(out, text) && !out->failed) {
        buffer_rewind(out, start);
        for (size_t i = 0; i < text.size; i++)
            json_append_character(out, text.data[i]);
    }
    buffer_append_byte(out, '"');
}

static void quote_at(struct json *json, char *at, struct bytes text, bool is_key)
{
    end_at(json, at);
    json_quote(json->out, text);
    if (is_key)
        buffer_append(json->out, ": ", 2);
}

static inline void write_string(struct json *json, struct bytes text, bool is_key)
{
    char *at = begin_item(json, text.size + sizeof "\"\": ");
    json->after_key = is_key;
    if (!at)
        return;
    *at = '"';
    if (!json_copy_plain((uint8_t *)at + 1, text)) {
        quote_at(json, at, text, is_key);
        return;
    }
    at += 1 + text.size;
    memcpy(at, "\": ", sizeof "\": ");
    end_at(json, at + (is_key ? 3 : 1));
}

void json_text(struct json *json, struct bytes text)
{
    write_string(json, text, false);
}

void json_key_text(struct json *json, struct bytes key)
{
    write_string(json, key, true);
}

void json_key_quoted(struct json *json, struct bytes quoted)
{
    char *at = begin_item(json, quoted.size + 2);
    if (at)
        end_at(json, mempcpy(mempcpy(at, quoted.data, quoted.size), ": ", 2));
    json->after_key = true;
}

void json_null(struct json *json)
{
    json_verbatim(json, bytes_of_string("null"));
}

void json_bool(struct json *json, bool value)
{
    json_verbatim(json, bytes_of_string(value ? "true" : "false"));
}

void json_number(struct json *json, int64_t value)
{
    char *at = begin_item(json, DECIMAL_SIZE);
    if (at)
        end_at(json, decimal_signed(at, value));
}

void json_int64(struct json *json, int64_t value)
{
    char *at = begin_item(json, DECIMAL_SIZE + 2);
    if (at)
        end_quoted(json, at, decimal_signed(at + 1, value));
}

void json_uint64(struct json *json, uint64_t value)
{
    char *at = begin_item(json, DECIMAL_SIZE + 2);
    if (at)
        end_quoted(json, at, decimal_unsigned(at + 1, value));
}

static void write_float(struct json *json, uint64_t bits, struct float_format format)
{
    if (!float_is_finite(bits, format)) {
        char word[DECIMAL_SIZE];
        json_text(json, bytes_of(word, (size_t)(decimal_float(word, bits, format) - word)));
        return;
    }
    char *at = begin_item(json, DECIMAL_SIZE);
    if (at)
        end_at(json, decimal_float(at, bits, format));
}

void json_half(struct json *json, uint16_t bits)
{
    write_float(json, bits, FLOAT_16);
}

void json_float(struct json *json, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_float(json, bits, FLOAT_32);
}

void json_double(struct json *json, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    write_float(json, bits, FLOAT_64);
}

void json_hex(struct json *json, struct bytes bytes)
{
    char *at = begin_item(json, 2 * bytes.size + 2);
    if (at)
        end_quoted(json, at, text_write_hex(at + 1, bytes.data, bytes.size));
}

void json_enum(struct json *json, const char *const *names, size_t count, uint32_t value)
{
    if (value < count && names[value])
        json_string(json, names[value]);
    else
        json_number(json, value);
}

void json_guid(struct json *json, struct cursor *in)
{
    uint8_t uuid[UUID_SIZE];
    cursor_copy(in, uuid, sizeof uuid);
    uuid_swap_guid(uuid);
    char *at = begin_item(json, UUID_LENGTH + 2);
    if (at)
        end_quoted(json, at, uuid_write(at + 1, uuid));
}

void json_base64(struct json *json, struct bytes bytes)
{
    static const char digits[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    enum {
        PADDING = 64,
    };
    char *at = begin_item(json, (bytes.size + 2) / 3 * 4 + 2);
    if (!at)
        return;
    *at++ = '"';
    for (size_t i = 0; i < bytes.size; i += 3) {
        size_t left = bytes.size - i;
        uint32_t group = (uint32_t)bytes.data[i] << 16 |
                         (left > 1 ? (uint32_t)bytes.data[i + 1] << 8 : 0) |
                         (left > 2 ? bytes.data[i + 2] : 0);
        *at++ = digits[group >> 18];
        *at++ = digits[(group >> 12) & 63];
        *at++ = digits[left > 1 ? (group >> 6) & 63 : PADDING];
        *at++ = digits[left > 2 ? group & 63 : PADDING];
    }
    *at = '"';
    end_at(json, at + 1);
}

void json_blob(struct json *json, struct bytes bytes)
{
    if (json->for_diff && bytes.size > MAX_COMPARED_BLOB)
        json_byte_array(json, bytes);
    else
        json_base64(json, bytes);
}

void json_byte_array(struct json *json, struct bytes bytes)
{
    struct error unused; /* all of it is there */
    struct cursor in = cursor_over(bytes, ORDER_LITTLE, &unused);
    json_byte_array_from(json, &in, bytes.size);
}

void json_byte_array_from(struct json *json, struct cursor *in, uint64_t size)
{
    if (size <= MAX_HEX_ARRAY) {
        json_hex(json, cursor_bytes(in, size));
        return;
    }
    struct murmur3 hash = murmur3_start();
    for (uint64_t left = size; left > 0 && cursor_ok(in); left = size - hash.length)
        murmur3_add(&hash, cursor_piece(in, left));
    struct murmur3_digest digest = murmur3_finish(&hash);
    json_begin_line_object(json);
    json_put_number(json, "$size", (int64_t)size);
    json_key(json, "$murmur3");
    json_hex(json, bytes_of(digest.bytes, sizeof digest.bytes));
    json_end_object(json);
}
