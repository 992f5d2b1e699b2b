/*
 * A type database: the community's JSON dump of one game's classes, enums and primitives, compiled
 * into flat plans for the decoder. Immutable once loaded.
 */
#ifndef DECIMA_TYPES_DATABASE_H
#define DECIMA_TYPES_DATABASE_H

#include "base/murmur3.h"
#include "base/string_set.h"
#include "format/context.h"

enum type_kind {
    TYPE_UNKNOWN, /* named, but not defined or not storable */
    TYPE_BOOL,
    TYPE_SIGNED,
    TYPE_UNSIGNED,
    TYPE_FLOAT,
    TYPE_BYTES,
    TYPE_UUID,
    TYPE_STRING,
    TYPE_WIDE_STRING,
    TYPE_ENUM,
    TYPE_FLAGS,
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_HASHED_ARRAY, /* HashMap and HashSet */
    TYPE_CLASS,
};

/* The games differ in the trailing binary of their classes. */
enum game {
    GAME_UNKNOWN,
    GAME_KILLZONE_3, /* and the Until Dawn beta */
    GAME_SHADOW_FALL,
    GAME_UNTIL_DAWN,
    GAME_HORIZON,
    GAME_DEATH_STRANDING,
};

enum field_order {
    FIELDS_DECLARED, /* RTTIBin 1.73 and 2.07 */
    FIELDS_SORTED,
    FIELD_ORDER_COUNT,
};

struct field {
    const char *name;
    const char *category; /* "" if it has none */
    struct bytes key;     /* quoted for JSON, and distinct within its class */
    struct type *type;
    uint32_t offset, flags;
    uint32_t name_number; /* equal for equal names */
};

struct base {
    struct type *type;
    uint32_t offset;
};

struct enum_value {
    const char *name;
    int64_t value;
};

struct type {
    const char *name;
    enum type_kind kind;
    unsigned size;     /* of a number or an enum */
    struct type *item; /* of an array; of an alias, its target until that is resolved */

    struct enum_value *values;
    size_t value_count;

    /* A class as declared. */
    struct base *bases;
    struct field *members;
    size_t base_count, member_count;
    uint32_t version, flags;
    bool reads_binary;

    /* A class as stored: inherited fields included, skipped ones left out. */
    const struct field **fields[FIELD_ORDER_COUNT];
    size_t field_count;
    const struct type *tail_class;  /* the nearest class that defines trailing binary, or NULL */
    const struct field *uuid_field; /* ObjectUUID, or NULL */
    bool is_vector;                 /* a few numbers, written on one line */

    struct murmur3_digest digest;
    uint8_t digest_state;
};

struct type_id {
    uint64_t id;
    const struct type *type;
};

struct database {
    enum game game;
    bool has_type_ids; /* it is for RTTIBinaryVersion 2 */
    struct arena arena;
    struct string_set names;
    struct type **types; /* by the number of their name; NULL for names of other things */
    struct type_id *ids;
    size_t type_capacity, id_capacity;
    struct hash_index id_index;
};

/* NULL if there is none. */
const struct type *database_find(const struct database *database, struct bytes name);
const struct type *database_find_id(const struct database *database, uint64_t id);

/* NULL for a value that the enum does not list. `value` is as stored. */
const char *database_enum_name(const struct type *type, uint64_t value);

static inline uint64_t enum_mask(const struct type *type)
{
    return type->size < 8 ? ((uint64_t)1 << 8 * type->size) - 1 : UINT64_MAX;
}

#endif
