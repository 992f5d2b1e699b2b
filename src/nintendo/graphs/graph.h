/*
 * What AINB and ASB share. Both are little-endian. A string is a u32 offset into one pool, a node
 * has a GUID, and a value may come from a blackboard or an expression.
 */
#ifndef NINTENDO_GRAPHS_GRAPH_H
#define NINTENDO_GRAPHS_GRAPH_H

#include "format/document.h"

/* All but the last are in the order of an AINB node's parameters. */
enum value_kind {
    KIND_INT,
    KIND_BOOL,
    KIND_FLOAT,
    KIND_STRING,
    KIND_VECTOR,
    KIND_POINTER,
    KIND_UNSIGNED,
    KIND_COUNT,
};

/* See blackboard.h. Zeroed, it is empty. */
struct blackboard {
    struct {
        size_t count;
        uint64_t entries, values;
    } kinds[KIND_COUNT];
    bool has_notes;
};

struct graph {
    struct document *document;
    struct json *json;
    uint64_t strings;
    uint64_t expressions; /* 0 if there are none */
    struct blackboard blackboard;
    struct key_set node_keys;
    struct error bad_string; /* the first */
};

void graph_free(struct graph *graph);

/* Empty, with no data, if it is outside the file. That is noted in `bad_string`. */
struct bytes graph_string(struct graph *graph, uint32_t offset);

/* Writes a string, or its offset if it is outside the file. */
void graph_write_string(struct graph *graph, uint32_t offset);

/* Reads a string, and writes it so under `key`. */
static inline void graph_put_string(struct graph *graph, const char *key, struct cursor *in)
{
    json_key(graph->json, key);
    graph_write_string(graph, cursor_u32(in));
}

/* Writes a string as a key, which is made distinct. */
void graph_write_key(struct graph *graph, struct key_set *keys, uint32_t offset);

/* Adds "error" to the open object if a string was outside the file. */
void graph_put_bad_string(const struct graph *graph);

size_t graph_value_size(enum value_kind kind);
void graph_write_value(struct graph *graph, struct cursor *in, enum value_kind kind);

/* Makes the keys of `count` nodes of `size` bytes from the GUIDs that end them. */
void graph_read_nodes(struct graph *graph, uint64_t offset, uint32_t count, size_t size);

static inline size_t graph_node_count(const struct graph *graph)
{
    return graph->node_keys.keys.count;
}

/* Writes a node's key, or the index if there is no such node. */
static inline void graph_write_node(const struct graph *graph, int64_t index)
{
    key_set_write_reference(&graph->node_keys, graph->json, index);
}

#endif
