/* The user's ZHMTypes.json: the enums and structures of one of the games. */
#ifndef GLACIER_BIN1_TYPE_FILE_H
#define GLACIER_BIN1_TYPE_FILE_H

#include "glacier/bin1/types.h"

struct type_file;

/* What a record type of a kind from BIN1_FIRST_DEFINED on is the start of. */
struct defined_type {
    struct record_type record; /* a structure's or a pair's fields all lie within its size */
    struct bytes name;
    unsigned alignment;
    struct record_field item; /* of a fixed array */
    uint32_t number;          /* of an enum */
    bool is_signed;
};

static inline const struct defined_type *defined_type_of(const struct record_type *type)
{
    return (const struct defined_type *)type;
}

/* NULL if `file` is, or if it lacks the type or cannot lay it out. */
const struct record_type *type_file_find(const struct type_file *file, struct bytes name);

/* `value` is cut to the enum's width. Empty if it has no name. */
struct bytes type_file_enum_name(const struct type_file *file, const struct record_type *type,
                                 uint32_t value);

/* All three if the file does not tell. */
game_set type_file_games(const struct type_file *file);

#endif
