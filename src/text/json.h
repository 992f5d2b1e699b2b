/*
 * Writes JSON straight into a buffer: two-space indent, one value a line, always valid UTF-8.
 * Failures (see buffer.h) are checked once, at the end; a long loop may poll `json_ok`.
 */
#ifndef TEXT_JSON_H
#define TEXT_JSON_H

#include "base/buffer.h"
#include "base/cursor.h"
#include "text/json_types.h"

struct json {
    struct buffer *out;
    unsigned depth;
    unsigned line_depth; /* nonzero while inside a container that shares one line */
    bool is_first;
    bool after_key;
    bool for_diff; /* values have their types, and a view leaves out what another one tells */
};

/* A place to go back to, when a value turns out not to decode. */
struct json_mark {
    struct json state;
    size_t size;
};

struct json json_writer(struct buffer *out);
/* Adds the final newline. */
void json_finish(struct json *json);

static inline bool json_ok(const struct json *json)
{
    return !json->out->failed;
}

struct json_mark json_mark(const struct json *json);
void json_rewind(struct json *json, const struct json_mark *mark);

void json_begin_object(struct json *json);
void json_begin_array(struct json *json);
/* These keep to one line until their end: for a short vector or a reference. */
void json_begin_line_object(struct json *json);
void json_begin_line_array(struct json *json);
void json_end_object(struct json *json);
void json_end_array(struct json *json);

/* Keys are escaped like strings. The caller keeps them distinct. */
void json_key_text(struct json *json, struct bytes key);
/* For hot loops: `quoted` was made earlier, by json_quote. */
void json_key_quoted(struct json *json, struct bytes quoted);

/* Text that is not UTF-8 is read, whole, as Latin-1. */
void json_text(struct json *json, struct bytes text);
/* Appends `text` as a JSON string, quotes included. */
void json_quote(struct buffer *out, struct bytes text);
/* Appends one character of a string. A surrogate stays an escape. */
void json_append_character(struct buffer *out, uint32_t code_point);

void json_null(struct json *json);
void json_bool(struct json *json, bool value);
/* For integers stored in at most 32 bits, and for sizes and counts. */
void json_number(struct json *json, int64_t value);
/* Integers stored in 64 bits are decimal strings, because jq and JavaScript round them. */
void json_int64(struct json *json, int64_t value);
void json_uint64(struct json *json, uint64_t value);
/* The shortest decimal that reads back at this width, or "NaN", "Infinity" or "-Infinity". */
void json_half(struct json *json, uint16_t bits);
void json_float(struct json *json, float value);
void json_double(struct json *json, double value);

/* `names[value]`, or the number if there is no such name. */
void json_enum(struct json *json, const char *const *names, size_t count, uint32_t value);

void json_hex(struct json *json, struct bytes bytes);
/* The next 16 bytes, as a Windows GUID. */
void json_guid(struct json *json, struct cursor *in);
void json_base64(struct json *json, struct bytes bytes);
/* The same, but for diff over 1 KiB is written as by json_byte_array. */
void json_blob(struct json *json, struct bytes bytes);
/* Hex up to 64 bytes, else {"$size": N, "$murmur3": "..."}. */
void json_byte_array(struct json *json, struct bytes bytes);
/* The same for the next `size` bytes, which are never held all at once. */
void json_byte_array_from(struct json *json, struct cursor *in, uint64_t size);
/* A scalar that is valid JSON already. */
void json_verbatim(struct json *json, struct bytes value);

/* Gives the stored type of the value that was just written. Only diff sees it. */
static inline void json_note_type(struct json *json, enum json_type type)
{
    if (json->for_diff && type != JSON_UNTYPED)
        buffer_append_byte(json->out, (uint8_t)type);
}

/* These are inline, so that the length of a literal is a constant. */
static inline void json_key(struct json *json, const char *key)
{
    json_key_text(json, bytes_of_string(key));
}

static inline void json_string(struct json *json, const char *string)
{
    json_text(json, bytes_of_string(string));
}

/* A key and its value. */
static inline void json_put_text(struct json *json, const char *key, struct bytes text)
{
    json_key(json, key);
    json_text(json, text);
}

static inline void json_put_string(struct json *json, const char *key, const char *string)
{
    json_put_text(json, key, bytes_of_string(string));
}

static inline void json_put_number(struct json *json, const char *key, int64_t value)
{
    json_key(json, key);
    json_number(json, value);
}

static inline void json_put_bool(struct json *json, const char *key, bool value)
{
    json_key(json, key);
    json_bool(json, value);
}

static inline void json_put_float(struct json *json, const char *key, float value)
{
    json_key(json, key);
    json_float(json, value);
}

static inline void json_put_enum(struct json *json, const char *key, const char *const *names,
                                 size_t count, uint32_t value)
{
    json_key(json, key);
    json_enum(json, names, count, value);
}

/* A key and the beginning of its value. */
static inline void json_put_object(struct json *json, const char *key)
{
    json_key(json, key);
    json_begin_object(json);
}

static inline void json_put_line_object(struct json *json, const char *key)
{
    json_key(json, key);
    json_begin_line_object(json);
}

static inline void json_put_array(struct json *json, const char *key)
{
    json_key(json, key);
    json_begin_array(json);
}

static inline void json_put_line_array(struct json *json, const char *key)
{
    json_key(json, key);
    json_begin_line_array(json);
}

#endif
