/*
 * The nodes of an AINB graph:
 *
 *     node        u16 type, u16 index, u16 count of attachments, u8 flags, u8 0, name, hash,
 *                 4 bytes, u32 offset of the body, 8 bytes, u32 first attachment,
 *                 u16 first query, u16 count of queries, 4 bytes, GUID
 *     body        runs of properties, runs of inputs and outputs, runs of plugs
 *     attachment  name, u32 offset of a u32 and runs of properties, 4 bytes, hash
 *     query       u16 number among the nodes that have the query flag, u16 0
 */
#include "base/memory.h"
#include "format/document_errors.h"
#include "nintendo/graphs/ainb.h"
#include "text/uuid.h"

enum {
    ATTACHMENT_SIZE = 12, /* without the hash */
    NODE_FLAGS_OFFSET = 6,
    NODE_BODY_OFFSET = 0x10, /* without the hash */
    FLAG_QUERY = 1,
    BODY_INPUTS_OFFSET = 0x30,
    BODY_PLUGS_OFFSET = 0x90,
};

static const struct {
    uint16_t type;
    const char *name;
} type_names[] = {
    {0, "UserDefined"},
    {1, "S32Selector"},
    {2, "Sequential"},
    {3, "Simultaneous"},
    {4, "F32Selector"},
    {5, "StringSelector"},
    {6, "RandomSelector"},
    {7, "BoolSelector"},
    {8, "Fork"},
    {9, "Join"},
    {10, "Alert"},
    {20, "Expression"},
    {100, "ModuleInputS32"},
    {101, "ModuleInputF32"},
    {102, "ModuleInputVec3f"},
    {103, "ModuleInputString"},
    {104, "ModuleInputBool"},
    {105, "ModuleInputPtr"},
    {200, "ModuleOutputS32"},
    {201, "ModuleOutputF32"},
    {202, "ModuleOutputVec3f"},
    {203, "ModuleOutputString"},
    {204, "ModuleOutputBool"},
    {205, "ModuleOutputPtr"},
    {300, "ModuleChild"},
    {400, "StateEnd"},
    {500, "SplitTiming"},
};

static void put_type(struct json *json, uint16_t type)
{
    json_put_number(json, "type", type);
    for (size_t i = 0; i < COUNT_OF(type_names); i++) {
        if (type_names[i].type == type) {
            json_put_string(json, "type_name", type_names[i].name);
            return;
        }
    }
}

static void put_attachments(struct ainb *ainb, uint64_t first, size_t count)
{
    struct graph *graph = &ainb->graph;
    json_put_array(graph->json, "attachments");
    for (size_t i = 0; i < count && document_ok(graph->document); i++) {
        struct cursor index = ainb_record(ainb, AINB_ATTACHMENT_INDICES, first + i, 4);
        uint32_t number = cursor_u32(&index);
        if (number >= document_u32(graph->document, AINB_ATTACHMENT_COUNT)) {
            json_number(graph->json, number);
            continue;
        }
        struct cursor in =
            ainb_record(ainb, AINB_ATTACHMENTS, number, ATTACHMENT_SIZE + ainb->hash_size);
        json_begin_object(graph->json);
        graph_put_string(graph, "name", &in);
        ainb_put_properties(ainb, (uint64_t)cursor_u32(&in) + 4);
        json_end_object(graph->json);
    }
    json_end_array(graph->json);
}

/* A number that is out of range is no index of a node, so among those it is null. */
static void put_queries(const struct ainb *ainb, uint64_t first, size_t count, bool by_guid)
{
    struct json *json = ainb->graph.json;
    json_put_line_array(json, by_guid ? "query_guids" : "queries");
    for (size_t i = 0; i < count && document_ok(ainb->graph.document); i++) {
        struct cursor in = ainb_record(ainb, AINB_QUERIES, first + i, 4);
        uint16_t query = cursor_u16(&in);
        if (query < ainb->query_count && by_guid)
            graph_write_node(&ainb->graph, ainb->query_nodes[query]);
        else if (query < ainb->query_count)
            json_number(json, ainb->query_nodes[query]);
        else if (by_guid)
            json_number(json, query);
        else
            json_null(json);
    }
    json_end_array(json);
}

static void put_actions(struct ainb *ainb, size_t node)
{
    struct graph *graph = &ainb->graph;
    bool has_any = false;
    graph->document->work += ainb->actions.count;
    for (size_t i = 0; i < ainb->actions.count; i++) {
        uint64_t action = ainb->actions.offset + i * AINB_TABLE_RECORD_SIZE;
        if (document_u32(graph->document, action) != node || !document_ok(graph->document))
            continue;
        if (!has_any)
            json_put_array(graph->json, "actions");
        has_any = true;
        struct cursor in = document_at(graph->document, action + 4);
        json_begin_line_object(graph->json);
        graph_put_string(graph, "slot", &in);
        graph_put_string(graph, "action", &in);
        json_end_object(graph->json);
    }
    if (has_any)
        json_end_array(graph->json);
}

static void write_node(struct ainb *ainb, struct cursor in, size_t index)
{
    struct graph *graph = &ainb->graph;
    struct json *json = graph->json;
    uint16_t type = cursor_u16(&in);
    cursor_skip(&in, 2);
    size_t attachment_count = cursor_u16(&in);
    uint8_t flags = cursor_u8(&in);
    cursor_skip(&in, 1);
    uint32_t name = cursor_u32(&in);
    cursor_skip(&in, ainb->hash_size + 4);
    uint64_t body = cursor_u32(&in);
    cursor_skip(&in, 8);
    uint32_t first_attachment = cursor_u32(&in);
    uint16_t first_query = cursor_u16(&in);
    size_t query_count = cursor_u16(&in);
    struct bytes key = key_set_at(&graph->node_keys, index);

    json_begin_object(json);
    put_type(json, type);
    json_key(json, "name");
    graph_write_string(graph, name);
    json_put_number(json, "flags", flags);
    json_put_text(json, "guid", bytes_of(key.data, UUID_LENGTH));
    if (key.size > UUID_LENGTH)
        json_put_text(json, "key", key);
    struct json_mark mark = json_mark(json);
    ainb_put_properties(ainb, body);
    ainb_put_inputs_and_outputs(ainb, body + BODY_INPUTS_OFFSET);
    ainb_put_plugs(ainb, body + BODY_PLUGS_OFFSET, type, graph_string(graph, name));
    put_attachments(ainb, first_attachment, attachment_count);
    if (ainb->shows_indices)
        put_queries(ainb, first_query, query_count, false);
    if (query_count > 0)
        put_queries(ainb, first_query, query_count, true);
    put_actions(ainb, index);
    document_recover(graph->document, &mark);
    json_end_object(json);
}

uint64_t ainb_node_ports(const struct ainb *ainb, size_t index)
{
    uint64_t field = ainb->nodes + index * ainb->node_size + NODE_BODY_OFFSET + ainb->hash_size;
    return (uint64_t)document_u32(ainb->graph.document, field) + BODY_INPUTS_OFFSET;
}

void ainb_put_nodes(struct ainb *ainb)
{
    struct document *document = ainb->graph.document;
    size_t count = graph_node_count(&ainb->graph);
    SCOPED_FREE uint32_t *queries = memory_zeroed_or_error(count, sizeof *queries, document->error);
    ainb->query_nodes = queries;
    for (uint32_t i = 0; queries && i < count; i++) {
        if (document_u8(document, ainb->nodes + i * ainb->node_size + NODE_FLAGS_OFFSET) &
            FLAG_QUERY)
            queries[ainb->query_count++] = i;
    }
    json_put_array(document->json, "nodes");
    for (size_t i = 0; i < count && document_ok(document); i++)
        write_node(ainb, document_at(document, ainb->nodes + i * ainb->node_size), i);
    json_end_array(document->json);
}
