/* The structures in BIN1 files, under the field names that modders know from ResourceTool. */
#ifndef GLACIER_BIN1_LAYOUTS_H
#define GLACIER_BIN1_LAYOUTS_H

#include "base/bytes.h"

enum bin1_kind {
    BIN1_BOOL,
    BIN1_SIGNED,
    BIN1_UNSIGNED,
    BIN1_FLOAT,
    BIN1_STRING,
    BIN1_BYTE_ARRAY,
    BIN1_SPAN,
    BIN1_UUID,
    BIN1_RESOURCE,    /* a real id, not an index among the references */
    BIN1_PROPERTY_ID, /* the CRC-32 of a name */
    BIN1_TYPE_NAME,   /* a u64 index among the file's type names */
    BIN1_VARIANT,     /* a type name, and a pointer to a value of that type */
    BIN1_STRUCTURE,
    BIN1_SHORT_STRUCTURE, /* written on one line */
    BIN1_TUPLE,           /* written as an array of its fields */
    BIN1_SHORT_TUPLE,
};

struct bin1_type {
    enum bin1_kind kind;
    unsigned size;
    const struct bin1_field *fields; /* one with no type ends them */
};

struct bin1_field {
    const char *name;
    unsigned offset;
    const struct bin1_type *type;
    unsigned array_depth; /* 1 for an array of the type, 2 for an array of such arrays */
};

/* What a variant of that type name holds. Its `type` is NULL if only the game knows. */
struct bin1_field bin1_variant_content(struct bytes type_name);

/* The roots that a type of resource has in the three games: latest first, NULL last. */
extern const struct bin1_type *const bin1_factory_roots[], *const bin1_blueprint_roots[];
extern const struct bin1_type *const bin1_class_factory_roots[],
    *const bin1_class_blueprint_roots[];
extern const struct bin1_type *const bin1_movie_roots[], *const bin1_control_roots[];
extern const struct bin1_type *const bin1_resource_index_roots[],
    *const bin1_video_database_roots[];
extern const struct bin1_type *const bin1_switch_group_roots[], *const bin1_enumeration_roots[];
extern const struct bin1_type *const bin1_extra_property_roots[];

#endif
