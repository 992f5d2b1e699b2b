/*
 * XLink, which ties every effect (.belnk) or sound (.bslnk) to its cause. Little-endian. A name is
 * a u64 offset into one table. An offset whose low 32 bits are all set means none. A range of
 * indices includes its last, and is empty if its first is negative.
 */
#ifndef NINTENDO_LINKS_XLINK_H
#define NINTENDO_LINKS_XLINK_H

#include "format/document.h"

/* These lie back to back. */
enum xlink_table {
    XLINK_PROPERTY_NAMES,
    XLINK_ENUM_NAMES,
    XLINK_DIRECT_VALUES,
    XLINK_RANGES,
    XLINK_CURVES,
    XLINK_CURVE_POINTS,
    XLINK_TABLE_COUNT,
};

/* What a parameter belongs to. */
enum xlink_scope {
    XLINK_OF_USER,
    XLINK_OF_ASSET,
    XLINK_OF_TRIGGER,
    XLINK_SCOPE_COUNT,
};

struct xlink_array {
    uint64_t offset;
    size_t count;
};

struct xlink {
    struct document *document;
    struct json *json;
    uint64_t names, conditions, extra, asset_sets, override_sets;
    struct xlink_array tables[XLINK_TABLE_COUNT];
    uint64_t definitions[XLINK_SCOPE_COUNT], definition_strings;
    struct key_set parameter_keys[XLINK_SCOPE_COUNT];
};

enum {
    XLINK_CALL_SIZE = 48,
};

static inline bool xlink_is_none(uint64_t offset)
{
    return (uint32_t)offset == UINT32_MAX;
}

/* The name whose offset is at `at`. Empty if there is none. */
static inline struct bytes xlink_name(const struct xlink *xlink, uint64_t at)
{
    uint64_t offset = document_u64(xlink->document, at);
    return xlink_is_none(offset) ? bytes_of("", 0)
                                 : document_string(xlink->document, xlink->names + offset);
}

/* Reads the tables at `tables` and the definitions of parameters at `definitions`. */
void xlink_read_parameters(struct xlink *xlink, uint64_t tables, uint64_t counts,
                           uint64_t definitions);

/* Writes "defaults". */
void xlink_put_defaults(const struct xlink *xlink);

/* Writes the parameters at `at`, by name. A user has all of its own, and the others a mask. */
void xlink_write_parameters(const struct xlink *xlink, enum xlink_scope scope, uint64_t at);

/* Writes "condition", unless the offset at `at` is none. */
void xlink_put_condition(const struct xlink *xlink, uint64_t at);

/* Writes "calls", each within its container. */
void xlink_put_calls(const struct xlink *xlink, struct xlink_array calls);

/* Writes a call's key, or `index` if there is no such call. */
void xlink_write_call_key(const struct xlink *xlink, struct xlink_array calls, int64_t index);

/* Writes the triggers in a user's tables at `at`. Their six u32 counts are at `counts`. */
void xlink_put_triggers(const struct xlink *xlink, struct xlink_array calls, uint64_t at,
                        uint64_t counts);

#endif
