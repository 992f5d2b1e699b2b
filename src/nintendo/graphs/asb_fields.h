/* The records of an ASB, whose fields lie back to back. */
#ifndef NINTENDO_GRAPHS_ASB_FIELDS_H
#define NINTENDO_GRAPHS_ASB_FIELDS_H

#include "nintendo/graphs/graph.h"

/* Where the header has each u32. */
enum asb_header_field {
    ASB_VERSION = 0x04,
    ASB_NAME = 0x08,
    ASB_COMMAND_COUNT = 0x0C,
    ASB_NODE_COUNT = 0x10,
    ASB_EVENT_COUNT = 0x14,
    ASB_SLOT_COUNT = 0x18,
    ASB_SYNC_CONTROL_COUNT = 0x1C,
    ASB_BLACKBOARD = 0x20,
    ASB_STRINGS = 0x24,
    ASB_STATE_TRANSITIONS = 0x2C,
    ASB_EVENTS = 0x30,
    ASB_SLOTS = 0x34,
    ASB_SYNC_CONTROLS = 0x38,
    ASB_SYNC_INDICES = 0x3C,
    ASB_CONTROLLERS = 0x40,
    ASB_CONTROLLER_COUNT = 0x44,
    ASB_BONE_GROUPS = 0x48,
    ASB_BONE_GROUP_COUNT = 0x4C,
    ASB_TRANSITIONS = 0x54,
    ASB_TAGS = 0x58,
    ASB_MARKINGS = 0x5C,
    ASB_EXPRESSIONS = 0x60,
    ASB_COMMAND_GROUPS = 0x64,
    ASB_MATERIAL_BLENDS = 0x68,
    ASB_HEADER_SIZE = 0x6C,
};

enum asb_type {
    /* Values, which are u32 flags and a default. These follow value_kind. */
    ASB_INT = KIND_INT,
    ASB_BOOL,
    ASB_FLOAT,
    ASB_STRING,
    ASB_VECTOR,

    ASB_U32,
    ASB_F32,
    ASB_HASH,
    ASB_BYTE_FLAG,
    ASB_POOL_STRING,
    ASB_GUID,
    ASB_NODE,
    ASB_SHORT_NODE,
    ASB_TAG_LIST,       /* its offset */
    ASB_EVENT,          /* its index */
    ASB_MATERIAL_BLEND, /* its index plus 1 */
};

struct asb_field {
    const char *key; /* NULL ends a list */
    enum asb_type type;
};

#define ASB_FIELDS(...) ((const struct asb_field[]){__VA_ARGS__, {0}})

/* Adds them to the open object. `fields` may be NULL. */
void asb_put_fields(struct graph *graph, struct cursor *in, const struct asb_field *fields);

/* The u32 count of strings at `offset`, and those. An offset of 0 or all ones has none. */
void asb_write_strings(struct graph *graph, uint32_t offset);

/* Adds those as "tags", unless `offset` is 0. */
void asb_put_tags(struct graph *graph, uint32_t offset);

/* Writes that controller, or `index` if there is none. */
void asb_write_controller(struct graph *graph, uint32_t index);

/*
 * Finds record `index` of a table that starts with a u32 count. If there is none, writes `index`
 * as the value and returns false.
 */
bool asb_find_record(const struct graph *graph, enum asb_header_field table, uint32_t index,
                     size_t size, struct cursor *in);

/* The same for a table whose count is in the header. */
bool asb_find_counted_record(const struct graph *graph, enum asb_header_field table,
                             enum asb_header_field count, uint32_t index, size_t size,
                             struct cursor *in);

#endif
