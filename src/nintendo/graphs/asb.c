/*
 * The tables of an ASB that no node owns:
 *
 *     command      name, u32 offset of its tags, two values, u32 interpolation, GUID, u16 node
 *     slot         u16 count of bones, u16 is for materials, two strings; each bone a name
 *                  and two u16
 *     bone group   u32 offset of its bones, name, u32 count, u32; each bone a name, f32
 *     transitions  u32 count, u32; each group u32 count, s32, u32 offset of its entries
 *     entry        names of two commands, u8 kind, u8 flag, u16 command group plus 1, name of a
 *                  parameter, at 10 a value
 */
#include "nintendo/graphs/asb.h"

#include <inttypes.h>

#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/graphs/asb_fields.h"
#include "nintendo/graphs/asb_nodes.h"
#include "nintendo/graphs/blackboard.h"
#include "nintendo/header.h"

#define MAGIC "ASB "

enum {
    TEARS = 0x417,
    WONDER = 0x418,
    COMMAND_SIZE = 0x30,
    ENTRY_SIZE = 32,
};

static void put_commands(struct graph *graph)
{
    struct document *document = graph->document;
    uint32_t count = document_u32(document, ASB_COMMAND_COUNT);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(graph->json, "commands");
    for (uint64_t i = 0; i < count && document_ok(document); i++) {
        struct cursor in = document_at(document, ASB_HEADER_SIZE + i * COMMAND_SIZE);
        graph_write_key(graph, &keys, cursor_u32(&in));
        json_begin_object(graph->json);
        asb_put_tags(graph, cursor_u32(&in));
        asb_put_fields(graph, &in,
                       ASB_FIELDS({"unknown", ASB_FLOAT}, {"ignore_same", ASB_BOOL},
                                  {"interpolation", ASB_U32}, {"guid", ASB_GUID},
                                  {"node", ASB_SHORT_NODE}));
        json_end_object(graph->json);
    }
    json_end_object(graph->json);
}

static void write_transition(struct graph *graph, struct cursor in)
{
    static const enum asb_type kinds[] = {ASB_INT, ASB_STRING, ASB_FLOAT, ASB_BOOL, ASB_VECTOR};
    json_begin_line_object(graph->json);
    asb_put_fields(graph, &in, ASB_FIELDS({"from", ASB_POOL_STRING}, {"to", ASB_POOL_STRING}));
    unsigned kind = cursor_u8(&in);
    json_put_bool(graph->json, "multiple", cursor_u8(&in) != 0);
    uint32_t group = cursor_u16(&in);
    graph_put_string(graph, "parameter", &in);
    if (kind < COUNT_OF(kinds))
        asb_put_fields(graph, &in, ASB_FIELDS({"value", kinds[kind]}));
    else
        cursor_fail(&in, "a transition's value has the unknown kind %u", kind);
    if (group != 0) {
        json_key(graph->json, "command_group");
        if (asb_find_record(graph, ASB_COMMAND_GROUPS, group - 1, 4, &in))
            asb_write_strings(graph, cursor_u32(&in));
    }
    json_end_object(graph->json);
}

static void put_transition_group(struct graph *graph, struct cursor *in)
{
    uint32_t count = cursor_u32(in);
    json_put_number(graph->json, "unknown", cursor_signed(in, 4));
    uint64_t entries = cursor_u32(in);
    json_put_array(graph->json, "entries");
    for (uint64_t i = 0; i < count && document_ok(graph->document); i++)
        write_transition(graph, document_at(graph->document, entries + i * ENTRY_SIZE));
    json_end_array(graph->json);
}

static void put_slot(struct graph *graph, struct cursor *in)
{
    struct json *json = graph->json;
    size_t count = cursor_u16(in);
    bool is_for_materials = cursor_u16(in) != 0;
    asb_put_fields(graph, in, ASB_FIELDS({"name", ASB_POOL_STRING}, {"unknown", ASB_POOL_STRING}));
    json_put_bool(json, "material", is_for_materials);
    json_put_array(json, "bones");
    for (size_t i = 0; i < count && document_ok(graph->document); i++) {
        json_begin_line_object(json);
        graph_put_string(graph, "name", in);
        json_put_array(json, "unknown");
        json_number(json, cursor_u16(in));
        json_number(json, cursor_u16(in));
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_bone_group(struct graph *graph, struct cursor *in)
{
    struct cursor bones = document_at(graph->document, cursor_u32(in));
    graph_put_string(graph, "name", in);
    uint32_t count = cursor_u32(in);
    json_put_number(graph->json, "unknown", cursor_u32(in));
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(graph->json, "bones");
    for (uint32_t i = 0; i < count && document_ok(graph->document); i++) {
        graph_write_key(graph, &keys, cursor_u32(&bones));
        json_float(graph->json, cursor_f32(&bones));
    }
    json_end_object(graph->json);
}

/* An array of objects, whose keys `put` reads from the records that start at `offset`. */
static void put_table(struct graph *graph, const char *key, uint64_t offset, uint32_t count,
                      void (*put)(struct graph *graph, struct cursor *in))
{
    struct cursor in = document_at(graph->document, count > 0 ? offset : 0);
    json_put_array(graph->json, key);
    for (uint32_t i = 0; i < count && document_ok(graph->document); i++) {
        json_begin_object(graph->json);
        put(graph, &in);
        json_end_object(graph->json);
    }
    json_end_array(graph->json);
}

/* Returns where they start. */
static uint64_t read_nodes(struct graph *graph)
{
    struct document *document = graph->document;
    uint32_t version = document_u32(document, ASB_VERSION);
    if (version != TEARS && version != WONDER)
        document_unsupported(document, "ASB version 0x%" PRIx32 " is not decoded", version);
    uint64_t offset =
        ASB_HEADER_SIZE + (uint64_t)document_u32(document, ASB_COMMAND_COUNT) * COMMAND_SIZE;
    if (document_ok(document))
        graph_read_nodes(graph, offset, document_u32(document, ASB_NODE_COUNT), ASB_NODE_SIZE);
    return offset;
}

void asb_offer_node_names(struct document *document, struct hashed_names *names)
{
    SCOPED(graph_free) struct graph graph = {document};
    document_expect(document, 0, MAGIC, "an ASB");
    read_nodes(&graph);
    for (size_t i = 0; i < graph_node_count(&graph); i++)
        hashed_names_offer(names, key_set_at(&graph.node_keys, i));
}

static void put_body(struct document *document)
{
    SCOPED(graph_free)
    struct graph graph = {document, document->json, document_u32(document, ASB_STRINGS)};
    uint64_t nodes = read_nodes(&graph);
    graph.expressions = document_u32(document, ASB_EXPRESSIONS);
    blackboard_read(&graph, document_u32(document, ASB_BLACKBOARD), BLACKBOARD_OF_ASB);
    blackboard_put(&graph);
    put_commands(&graph);
    asb_put_nodes(&graph, nodes);
    uint64_t transitions = document_u32(document, ASB_TRANSITIONS);
    put_table(&graph, "transitions", transitions + 8,
              transitions == 0 ? 0 : document_u32(document, transitions), put_transition_group);
    json_key(graph.json, "tags");
    asb_write_strings(&graph, document_u32(document, ASB_TAGS));
    put_table(&graph, "slots", document_u32(document, ASB_SLOTS),
              document_u32(document, ASB_SLOT_COUNT), put_slot);
    put_table(&graph, "bone_groups", document_u32(document, ASB_BONE_GROUPS),
              document_u32(document, ASB_BONE_GROUP_COUNT), put_bone_group);
    graph_string(&graph, document_u32(document, ASB_NAME)); /* put_name does not report it */
    graph_put_bad_string(&graph);
}

static void put_name(struct document *document)
{
    struct graph graph = {document, document->json, document_u32(document, ASB_STRINGS)};
    json_key(document->json, "name");
    graph_write_string(&graph, document_u32(document, ASB_NAME));
}

static const struct header header = {
    .format = "ASB",
    .fields = RECORD_FIELDS({"version", ASB_VERSION, &record_u32},
                            {"command_count", ASB_COMMAND_COUNT, &record_u32},
                            {"node_count", ASB_NODE_COUNT, &record_u32}),
    .put_more = put_name,
    .put_body = put_body,
};

static void write_graph(struct document *document)
{
    header_write(document, &header);
}

const struct reader asb_reader = {
    .name = "ASB",
    .extensions = EXTENSIONS(".asb"),
    .magic = MAGIC,
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_graph}),
};
