/* The structures in BIN1 files, under the field names that modders know from ResourceTool. */
#ifndef GLACIER_BIN1_LAYOUTS_H
#define GLACIER_BIN1_LAYOUTS_H

#include "format/record.h"

enum bin1_kind {
    BIN1_STRING = RECORD_FIRST_CUSTOM,
    BIN1_BYTE_ARRAY,
    BIN1_SPAN,
    BIN1_RESOURCE,    /* a real id, not an index among the references */
    BIN1_PROPERTY_ID, /* the CRC-32 of a name */
    BIN1_TYPE_NAME,   /* a u64 index among the file's type names */
    BIN1_VARIANT,     /* a type name, and a pointer to a value of that type */
};

/* What a variant of that type name holds. Its `type` is NULL if only the game knows. */
struct record_field bin1_variant_content(struct bytes type_name);

/* The roots that a type of resource has in the three games: latest first, NULL last. */
extern const struct record_type *const bin1_factory_roots[], *const bin1_blueprint_roots[];
extern const struct record_type *const bin1_class_factory_roots[],
    *const bin1_class_blueprint_roots[];
extern const struct record_type *const bin1_movie_roots[], *const bin1_control_roots[];
extern const struct record_type *const bin1_resource_index_roots[],
    *const bin1_video_database_roots[];
extern const struct record_type *const bin1_switch_group_roots[], *const bin1_enumeration_roots[];
extern const struct record_type *const bin1_extra_property_roots[];

#endif
