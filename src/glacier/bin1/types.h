/* The types of values in BIN1 files that need no type file. */
#ifndef GLACIER_BIN1_TYPES_H
#define GLACIER_BIN1_TYPES_H

#include "format/record.h"

enum bin1_kind {
    BIN1_STRING = RECORD_FIRST_CUSTOM,
    BIN1_BYTE_ARRAY,
    BIN1_SPAN,
    BIN1_RESOURCE,         /* a real id, not an index among the references */
    BIN1_RESOURCE_POINTER, /* u32, and the complement of such an index */
    BIN1_PROPERTY_ID,      /* the CRC-32 of a name */
    BIN1_TYPE_NAME,        /* a u64 index among the file's type names */
    BIN1_VARIANT,          /* a type name, and a pointer to a value of that type */
    BIN1_ENUM_NAME,        /* a struct bin1_enum_name */

    /* Each of these is a struct defined_type (type_file.h). */
    BIN1_FIRST_DEFINED,
    BIN1_ENUM = BIN1_FIRST_DEFINED,
    BIN1_STRUCTURE,
    BIN1_PAIR,
    BIN1_FIXED_ARRAY,
    BIN1_OPAQUE,
};

/* For a field with no name: adds `key` beside a number, if a type file has the enum. */
struct bin1_enum_name {
    struct record_type record;
    const char *key, *enum_name;
};

extern const struct record_type bin1_string_type, bin1_byte_array_type, bin1_span_type;
extern const struct record_type bin1_resource_type, bin1_resource_pointer_type;
extern const struct record_type bin1_type_field_type, bin1_variant_type;
extern const struct record_type bin1_vector4_type, bin1_matrix_type;
extern const struct record_type bin1_colour_type, bin1_colour_with_alpha_type, bin1_guid_type;
extern const struct record_type bin1_runtime_id_type, bin1_entity_link_type;

enum {
    ARRAY = 1, /* a field's `array_depth` */
};

/* Each makes a record type from its size and its fields. */
/* clang-format off */
#define OBJECT(size, ...)      {RECORD_OBJECT, size, RECORD_FIELDS(__VA_ARGS__)}
#define LINE_OBJECT(size, ...) {RECORD_LINE_OBJECT, size, RECORD_FIELDS(__VA_ARGS__)}
#define TUPLE(size, ...)       {RECORD_TUPLE, size, RECORD_FIELDS(__VA_ARGS__)}
#define LINE_TUPLE(size, ...)  {RECORD_LINE_TUPLE, size, RECORD_FIELDS(__VA_ARGS__)}
/* clang-format on */

/* NULL if it is none of these types. */
const struct record_type *bin1_find_type(struct bytes name);

/* Takes each TArray<...> off `name`, and returns how many there were. */
unsigned bin1_strip_arrays(struct bytes *name);

unsigned bin1_field_size(const struct record_field *field);

#endif
