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

/* The value that a variant of this type holds. Its `type` is NULL if the layout is unknown. */
struct record_field bin1_variant_content(struct bytes type_name);

enum bin1_root {
    BIN1_UNKNOWN_ROOT,
    BIN1_TEMP,
    BIN1_TBLU,
    BIN1_CPPT,
    BIN1_CBLU,
    BIN1_GFXF,
    BIN1_UICB,
    BIN1_GIDX,
    BIN1_VIDB,
    BIN1_SWITCH_GROUP,
    BIN1_ENUM,
    BIN1_ECPB,
};

#define MAX_BIN1_VERSIONS 2

/* By enum bin1_root: its layouts in the three games, latest first, and then NULL. */
extern const struct record_type *const bin1_roots[][MAX_BIN1_VERSIONS + 1];

#endif
