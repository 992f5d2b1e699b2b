/*
 * The tables of an AINB graph. The last three start with a u32 count.
 *
 *     command       name, GUID, u16 node, u16 second node plus 1
 *     replacements  u16 0, u16 count, 4 bytes; each u8 type, u8 0, s16 node, s16 position,
 *                   s16 new node
 *     module        path, category, u32 count of instances
 *     action        s32 node, slot, action
 *     enum patch    u32 offset of an s32, the names of the enum and the value that it stands for
 */
#include "nintendo/graphs/ainb.h"

#include <inttypes.h>

#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "nintendo/game_paths.h"
#include "nintendo/graphs/blackboard.h"
#include "nintendo/references.h"

enum version {
    SPLATOON_3 = 0x404, /* has no hashes of names, and no replacements */
    TEARS = 0x407,
    WITH_UNSIGNED = 0x408, /* has one more kind on the blackboard */
};

enum {
    COMMAND_SIZE = 24,
    NODE_SIZE = 56, /* without the hash */
    REPLACEMENT_SIZE = 8,
    REPLACE_CHILD = 1,
};

static struct ainb_table read_table(struct document *document, enum ainb_field field,
                                    const char *items)
{
    uint64_t offset = document_u32(document, field);
    uint32_t count = offset == 0 ? 0 : document_u32(document, offset);
    return (struct ainb_table){
        offset + 4, document_count(document, offset + 4, count, AINB_TABLE_RECORD_SIZE, items)};
}

static void put_commands(struct ainb *ainb, size_t count)
{
    struct graph *graph = &ainb->graph;
    struct json *json = graph->json;
    struct cursor in = document_at(graph->document, AINB_HEADER_SIZE);
    json_put_array(json, "commands");
    for (size_t i = 0; i < count && document_ok(graph->document); i++) {
        json_begin_object(json);
        graph_put_string(graph, "name", &in);
        json_key(json, "guid");
        json_guid(json, &in);
        ainb_put_node(ainb, cursor_u16(&in));
        uint16_t second = cursor_u16(&in);
        if (second != 0) {
            ainb_put_index(ainb, "second_node", second - 1);
            json_key(json, "second_node_guid");
            graph_write_node(graph, second - 1);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_modules(struct graph *graph)
{
    struct ainb_table modules = read_table(graph->document, AINB_MODULES, "modules");
    struct cursor in = document_at(graph->document, modules.offset);
    json_put_array(graph->json, "modules");
    for (size_t i = 0; i < modules.count && document_ok(graph->document); i++) {
        json_begin_object(graph->json);
        graph_put_string(graph, "path", &in);
        graph_put_string(graph, "category", &in);
        json_put_number(graph->json, "count", cursor_u32(&in));
        json_end_object(graph->json);
    }
    json_end_array(graph->json);
}

static void write_replacement(const struct graph *graph, struct cursor *in)
{
    static const char *const types[] = {"remove_child", "replace_child", "remove_attachment"};
    struct json *json = graph->json;
    uint8_t type = cursor_u8(in);
    cursor_skip(in, 1);
    json_begin_line_object(json);
    json_put_enum(json, "type", types, COUNT_OF(types), type);
    json_key(json, "node_guid");
    graph_write_node(graph, cursor_signed(in, 2));
    json_put_number(json, "position", cursor_signed(in, 2));
    int64_t new_node = cursor_signed(in, 2);
    if (type == REPLACE_CHILD) {
        json_key(json, "new_node_guid");
        graph_write_node(graph, new_node);
    }
    json_end_object(json);
}

static void put_replacements(const struct graph *graph)
{
    struct document *document = graph->document;
    uint64_t offset = document_u32(document, AINB_REPLACEMENTS);
    size_t count = offset == 0 ? 0 : document_u16(document, offset + 2);
    if (count == 0)
        return;
    struct cursor in = document_at(document, offset + REPLACEMENT_SIZE);
    json_put_array(graph->json, "replacements");
    for (size_t i = 0; i < count && document_ok(document); i++)
        write_replacement(graph, &in);
    json_end_array(graph->json);
}

/* All others are written in their nodes. */
static void put_actions_of_no_node(struct ainb *ainb)
{
    struct graph *graph = &ainb->graph;
    bool has_any = false;
    for (size_t i = 0; i < ainb->actions.count && document_ok(graph->document); i++) {
        struct cursor in =
            document_at(graph->document, ainb->actions.offset + i * AINB_TABLE_RECORD_SIZE);
        int64_t node = cursor_signed(&in, 4);
        if ((uint64_t)node < graph_node_count(graph))
            continue;
        if (!has_any)
            json_put_array(graph->json, "actions");
        has_any = true;
        json_begin_line_object(graph->json);
        json_put_number(graph->json, "node", node);
        graph_put_string(graph, "slot", &in);
        graph_put_string(graph, "action", &in);
        json_end_object(graph->json);
    }
    if (has_any)
        json_end_array(graph->json);
}

static void put_blackboard_ids(const struct document *document)
{
    uint64_t offset = document_u32(document, AINB_BLACKBOARD_IDS);
    if (offset == 0)
        return;
    json_put_line_array(document->json, "blackboard_ids");
    json_number(document->json, document_u32(document, offset));
    json_number(document->json, document_u32(document, offset + 4));
    json_end_array(document->json);
}

static void put_body(struct ainb *ainb, uint32_t version)
{
    struct graph *graph = &ainb->graph;
    struct document *document = graph->document;
    ainb->hash_size = version == SPLATOON_3 ? 0 : 4;
    size_t command_count =
        document_count(document, AINB_HEADER_SIZE, document_u32(document, AINB_COMMAND_COUNT),
                       COMMAND_SIZE, "commands");
    ainb->node_size = NODE_SIZE + ainb->hash_size;
    ainb->nodes = AINB_HEADER_SIZE + command_count * COMMAND_SIZE;
    graph_read_nodes(graph, ainb->nodes, document_u32(document, AINB_NODE_COUNT), ainb->node_size);
    blackboard_read(graph, document_u32(document, AINB_BLACKBOARD),
                    version == WITH_UNSIGNED ? BLACKBOARD_WITH_UNSIGNED : BLACKBOARD_OF_AINB);
    graph->expressions = document_u32(document, AINB_EXPRESSIONS);
    ainb->actions = read_table(document, AINB_ACTIONS, "actions");
    ainb->enum_patches = read_table(document, AINB_ENUM_PATCHES, "enum patches");

    put_commands(ainb, command_count);
    ainb_put_nodes(ainb);
    put_modules(graph);
    blackboard_put(graph);
    put_blackboard_ids(document);
    if (version != SPLATOON_3)
        put_replacements(graph);
    put_actions_of_no_node(ainb);
    graph_put_bad_string(graph);
}

static void write_graph(struct document *document)
{
    uint32_t version = document_u32(document, AINB_VERSION);
    if (version != SPLATOON_3 && version != TEARS && version != WITH_UNSIGNED) {
        format_error(document->error, AINB_VERSION, "AINB version 0x%" PRIx32 " is not supported",
                     version);
        return;
    }
    struct json *json = document->json;
    struct ainb ainb = {
        .graph = {document, json, document_u32(document, AINB_STRINGS)},
        .shows_indices = !json->for_diff && document->subject->view->listing == LIST_JSON,
    };
    struct cursor name = document_at(document, AINB_NAME);
    struct cursor category = document_at(document, AINB_CATEGORY);
    json_begin_object(json);
    json_put_number(json, "version", version);
    graph_put_string(&ainb.graph, "name", &name);
    graph_put_string(&ainb.graph, "category", &category);
    if (document_ok(document)) {
        struct json_mark mark = json_mark(json);
        put_body(&ainb, version);
        document_recover(document, &mark);
    }
    json_end_object(json);
    graph_free(&ainb.graph);
}

/* A module is in the folder of its category. The pool of strings runs to the end of the file. */
static void scan(struct document *document)
{
    uint64_t strings = document_u32(document, AINB_STRINGS);
    struct ainb_table modules = read_table(document, AINB_MODULES, "modules");
    SCOPED(buffer_free) struct buffer path = buffer_empty(SIZE_MAX);
    for (size_t i = 0; i < modules.count && document_ok(document); i++) {
        struct cursor in = document_at(document, modules.offset + i * AINB_TABLE_RECORD_SIZE);
        struct bytes name = document_string(document, strings + cursor_u32(&in));
        struct bytes category = document_string(document, strings + cursor_u32(&in));
        buffer_rewind(&path, 0);
        buffer_append(&path, category.data, category.size);
        buffer_append_byte(&path, '/');
        buffer_append(&path, name.data, name.size);
        refer_to_file(document, "", buffer_bytes(&path), "", REFERENCE_BY_PATH);
    }
    for (uint64_t at = strings; at < document->file.size && document_ok(document);) {
        struct bytes text = document_string(document, at);
        refer_to_text(document, text, false);
        at += text.size + 1;
    }
}

static bool list_references(const struct subject *subject, struct reference_sink *sink,
                            struct error *error)
{
    return document_run_for_references(subject, scan, sink, error);
}

const struct reader ainb_reader = {
    .name = "AINB",
    .games = FROM_TEARS_OF_THE_KINGDOM,
    .extensions = EXTENSIONS(".ainb"),
    .magic = "AIB ",
    .min_size = AINB_HEADER_SIZE,
    .views = VIEWS({".json", LIST_JSON, .write = write_graph},
                   {".resolved.json", LIST_RESOLVED, .write = write_graph}),
    .document_references = list_references,
    .reference_rules = &game_path_rules,
};
