/*
 * MRTN, a Morpheme animation graph, little-endian:
 *
 *     header   at 40 two u32 whose sum is the count of nodes, i64 offset of their i64 offsets;
 *              at 60 u32 id of the root; at 80 u32 count and, at 88, i64 offset of the u32 ids of
 *              the parameters; at 128 i64 offset of the names of requests
 *     node     8 bytes, u32 type, u32 id, i64 offsets from the node to its name and to its parent
 *
 * What else a node has depends on its type, and is not decoded.
 */
#include "base/bounds.h"
#include "base/key_index.h"
#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "glacier/animation/string_table.h"
#include "glacier/resource_json.h"

enum {
    NODE_COUNTS = 40,
    NODES = 48,
    ROOT_ID = 60,
    PARAMETER_COUNT = 80,
    PARAMETERS = 88,
    REQUESTS = 128,

    TYPE = 8,
    ID = 12,
    NAME = 16,
    PARENT = 24,
};

struct node {
    uint64_t at;
    uint32_t id;
    uint32_t first_child, next_sibling; /* or NO_ITEM */
};

/* Starts zeroed but for the document. */
struct graph {
    struct document *document;
    struct node *nodes;
    size_t count, written_count;
    uint32_t first_root, last_root;
    struct hash_index by_id, by_offset;
};

static void free_graph(struct graph *graph)
{
    free(graph->nodes);
    hash_index_free(&graph->by_id);
    hash_index_free(&graph->by_offset);
}

/* Backwards, so that each list is in the file's order. A node with a wrong parent is in none. */
static void link_nodes(struct graph *graph)
{
    graph->first_root = NO_ITEM;
    for (size_t i = graph->count; i-- > 0;) {
        struct node *node = &graph->nodes[i];
        uint64_t distance = document_u64(graph->document, node->at + PARENT);
        uint32_t parent =
            key_index_find(&graph->by_offset, KEY_COLUMN(graph->nodes, at), node->at + distance);
        if (parent == NO_ITEM)
            continue;
        uint32_t *first = distance == 0 ? &graph->first_root : &graph->nodes[parent].first_child;
        if (distance == 0 && *first == NO_ITEM)
            graph->last_root = (uint32_t)i;
        node->next_sibling = *first;
        *first = (uint32_t)i;
    }
}

static bool read_graph(struct graph *graph)
{
    struct document *document = graph->document;
    uint64_t offsets = document_u64(document, NODES);
    uint64_t count = (uint64_t)document_u32(document, NODE_COUNTS) +
                     document_u32(document, NODE_COUNTS + sizeof(uint32_t));
    graph->count = document_count(document, offsets, count, sizeof(uint64_t), "nodes");
    if (graph->count > MAX_ENTRY_COUNT)
        return format_error(document->error, NODE_COUNTS, "it has too many nodes");
    graph->nodes = memory_zeroed_or_error(graph->count, sizeof *graph->nodes, document->error);
    if (!graph->nodes)
        return false;
    for (size_t i = 0; i < graph->count; i++) {
        uint64_t at = document_u64(document, offsets + i * sizeof at);
        graph->nodes[i] = (struct node){at, document_u32(document, at + ID), NO_ITEM, NO_ITEM};
    }
    if (!key_index_build(&graph->by_id, KEY_COLUMN(graph->nodes, id), graph->count, FIRST_WINS) ||
        !key_index_build(&graph->by_offset, KEY_COLUMN(graph->nodes, at), graph->count, FIRST_WINS))
        return error_no_memory(document->error);
    link_nodes(graph);
    return document_ok(document);
}

static void write_name(const struct document *document, uint64_t node)
{
    json_text(document->json,
              document_string(document, node + document_u64(document, node + NAME)));
}

static void write_name_of_id(const struct graph *graph, uint32_t id)
{
    uint32_t number = key_index_find(&graph->by_id, KEY_COLUMN(graph->nodes, id), id);
    if (number != NO_ITEM)
        write_name(graph->document, graph->nodes[number].at);
    else
        json_number(graph->document->json, id);
}

static void write_type(struct json *json, uint32_t type)
{
    static const struct {
        uint32_t first, last;
        const char *name;
    } types[] = {
        {10, 10, "state machine"},    {12, 12, "blend tree"},      {20, 20, "float parameter"},
        {21, 22, "vector parameter"}, {101, 102, "blend"},         {107, 108, "blend"},
        {400, 402, "transition"},     {65536, 65536, "animation"}, {65539, 65539, "child network"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (type >= types[i].first && type <= types[i].last) {
            json_string(json, types[i].name);
            return;
        }
    }
    json_number(json, type);
}

/* Puts the children of a node that is too deep to nest them at the end of the roots. */
static void defer_children(struct graph *graph, const struct node *node)
{
    uint32_t *end = &graph->nodes[graph->last_root].next_sibling;
    for (*end = node->first_child; *end != NO_ITEM; end = &graph->nodes[*end].next_sibling)
        graph->last_root = *end;
}

/* Damage here costs no other node. */
static void put_own_keys(struct document *document, uint64_t at, bool is_outermost)
{
    struct json *json = document->json;
    struct json_mark mark = json_mark(json);
    uint64_t distance = document_u64(document, at + PARENT);
    json_key(json, "name");
    write_name(document, at);
    json_key(json, "type");
    write_type(json, document_u32(document, at + TYPE));
    if (is_outermost && distance != 0) {
        json_key(json, "parent");
        write_name(document, at + distance);
    }
    document_recover(document, &mark);
}

static void put_nodes(struct graph *graph, uint32_t first, bool is_outermost)
{
    struct document *document = graph->document;
    struct json *json = document->json;
    json_put_array(json, is_outermost ? "nodes" : "children");
    for (uint32_t i = first; i != NO_ITEM && document_ok(document);
         i = graph->nodes[i].next_sibling) {
        const struct node *node = &graph->nodes[i];
        graph->written_count++;
        (node->first_child == NO_ITEM ? json_begin_line_object : json_begin_object)(json);
        put_own_keys(document, node->at, is_outermost);
        if (json->depth > MAX_VALUE_DEPTH)
            defer_children(graph, node);
        else if (node->first_child != NO_ITEM)
            put_nodes(graph, node->first_child, false);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_parameters(const struct graph *graph)
{
    struct document *document = graph->document;
    uint64_t ids = document_u64(document, PARAMETERS);
    size_t count = document_count(document, ids, document_u32(document, PARAMETER_COUNT),
                                  sizeof(uint32_t), "parameters");
    json_put_array(document->json, "parameters");
    for (size_t i = 0; i < count && document_ok(document); i++)
        write_name_of_id(graph, document_u32(document, ids + i * sizeof(uint32_t)));
    json_end_array(document->json);
}

static void put_requests(struct document *document)
{
    struct string_table table = string_table_at(document, document_u64(document, REQUESTS));
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "requests");
    for (size_t i = 0; i < table.count && document_ok(document); i++) {
        key_set_write(&keys, document->json, string_table_name(document, &table, i));
        json_number(document->json, string_table_id(document, &table, i));
    }
    json_end_object(document->json);
}

static void write_graph(struct document *document)
{
    SCOPED(free_graph) struct graph graph = {document};
    if (!read_graph(&graph))
        return;
    json_begin_object(document->json);
    struct json_mark mark = json_mark(document->json);
    json_key(document->json, "root");
    write_name_of_id(&graph, document_u32(document, ROOT_ID));
    put_parameters(&graph);
    put_nodes(&graph, graph.first_root, true);
    if (document_ok(document)) {
        mark = json_mark(document->json);
        put_requests(document);
    }
    if (document_ok(document) && graph.written_count < graph.count) {
        mark = json_mark(document->json);
        format_error(document->error, NO_OFFSET,
                     "%zu nodes are left out, since their parents are missing or form a cycle",
                     graph.count - graph.written_count);
    }
    document_recover(document, &mark);
    json_end_object(document->json);
}

RESOURCE_READER(glacier_mrtn_reader, write_graph, NULL, ".mrtn");
