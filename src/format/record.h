/* Writes records of a fixed layout as JSON, from tables of {name, offset, type}. */
#ifndef FORMAT_RECORD_H
#define FORMAT_RECORD_H

#include "format/document.h"

enum record_kind {
    RECORD_BOOL,
    RECORD_SIGNED,
    RECORD_UNSIGNED,
    RECORD_FLOAT,
    RECORD_GUID,
    RECORD_HASH,   /* in hex */
    RECORD_VECTOR, /* of f32 */
    RECORD_OBJECT,
    RECORD_LINE_OBJECT, /* written on one line */
    RECORD_TUPLE,       /* written as an array of its fields */
    RECORD_LINE_TUPLE,
    RECORD_FIRST_CUSTOM, /* a format numbers its own kinds from here */
};

struct record_type {
    unsigned kind;
    unsigned size;
    const struct record_field *fields; /* one with no type ends them */
};

struct record_field {
    const char *name;
    unsigned offset;
    const struct record_type *type;
    unsigned array_depth; /* 1 for an array of the type, 2 for an array of such arrays */
};

struct record_writer {
    struct json *json;
    struct cursor in;
    /* For arrays and custom kinds, if the tables have any. */
    bool (*write_custom)(struct record_writer *writer, struct record_field field, uint64_t at);
};

extern const struct record_type record_bool, record_f32, record_f64, record_guid;
extern const struct record_type record_i8, record_i16, record_i32, record_i64;
extern const struct record_type record_u8, record_u16, record_u32, record_u64;
extern const struct record_type record_bool32, record_hash32, record_hash64;
extern const struct record_type record_vector2, record_vector3, record_vector4;

/* A list of fields, in place. */
#define RECORD_FIELDS(...) ((const struct record_field[]){__VA_ARGS__, {0}})

/* Writes the value at position `at` of the cursor. The field's name and offset are not used. */
bool record_write(struct record_writer *writer, struct record_field field, uint64_t at);

/* Adds the fields of the record at `at` to the open object or array. */
bool record_put_fields(struct record_writer *writer, const struct record_field *fields,
                       uint64_t at);

/* The same in a document, for fields with no arrays or custom kinds. */
void record_put(const struct document *document, const struct record_field *fields, uint64_t at);

#endif
