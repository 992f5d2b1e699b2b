/*
 * AINB, a graph of the nodes that make up an actor's behaviour or a level's logic. A header of
 * counts and offsets is followed by the commands, which are entry points, and the nodes.
 * Parameters are kept in an array for each kind, of which a node owns a run.
 */
#ifndef NINTENDO_GRAPHS_AINB_H
#define NINTENDO_GRAPHS_AINB_H

#include "nintendo/graphs/graph.h"

/* Where the header has each u32. */
enum ainb_field {
    AINB_VERSION = 0x04,
    AINB_NAME = 0x08,
    AINB_COMMAND_COUNT = 0x0C,
    AINB_NODE_COUNT = 0x10,
    AINB_ATTACHMENT_COUNT = 0x18,
    AINB_BLACKBOARD = 0x20,
    AINB_STRINGS = 0x24,
    AINB_ENUM_PATCHES = 0x28,
    AINB_PROPERTIES = 0x2C,
    AINB_TRANSITIONS = 0x30,
    AINB_INPUTS_AND_OUTPUTS = 0x34,
    AINB_SOURCES = 0x38,
    AINB_ATTACHMENTS = 0x3C,
    AINB_ATTACHMENT_INDICES = 0x40,
    AINB_EXPRESSIONS = 0x44,
    AINB_REPLACEMENTS = 0x48,
    AINB_QUERIES = 0x4C,
    AINB_MODULES = 0x5C,
    AINB_CATEGORY = 0x60,
    AINB_ACTIONS = 0x68,
    AINB_BLACKBOARD_IDS = 0x70,
    AINB_HEADER_SIZE = 0x74,
};

struct ainb_table {
    uint64_t offset;
    size_t count;
};

struct ainb {
    struct graph graph;
    /* Whether indices are written beside the names. They shift when something is inserted. */
    bool shows_indices;
    size_t hash_size; /* of the hash after a node's or an attachment's name */
    uint64_t nodes;
    size_t node_size;
    uint32_t *query_nodes; /* query number to node index */
    size_t query_count;
    struct ainb_table actions, enum_patches;
};

enum {
    AINB_TABLE_RECORD_SIZE = 12, /* of an action, an enum patch or a module */
};

/* A cursor at record `index` of the array that a field of the header locates. */
static inline struct cursor ainb_record(const struct ainb *ainb, enum ainb_field array,
                                        uint64_t index, size_t record_size)
{
    const struct document *document = ainb->graph.document;
    return document_at(document, document_u32(document, array) + index * record_size);
}

static inline void ainb_put_index(const struct ainb *ainb, const char *key, int64_t index)
{
    if (ainb->shows_indices)
        json_put_number(ainb->graph.json, key, index);
}

/* Writes "node" and "node_guid". */
static inline void ainb_put_node(const struct ainb *ainb, int64_t index)
{
    ainb_put_index(ainb, "node", index);
    json_key(ainb->graph.json, "node_guid");
    graph_write_node(&ainb->graph, index);
}

/* Writes "nodes". */
void ainb_put_nodes(struct ainb *ainb);

/* Where a node has the runs of its inputs and outputs. */
uint64_t ainb_node_ports(const struct ainb *ainb, size_t index);

/* Each writes its key and its value, from the runs whose first indices and counts are at `runs`. */
void ainb_put_properties(struct ainb *ainb, uint64_t runs);
void ainb_put_inputs_and_outputs(struct ainb *ainb, uint64_t runs);

/* Writes "plugs", the links of a node. */
void ainb_put_plugs(struct ainb *ainb, uint64_t runs, unsigned node_type, struct bytes node_name);

#endif
