/*
 * The parameters of an AINB graph. Those of the pointer kind have a class after their name.
 *
 *     property  name, u32 flags, value
 *     input     name, s16 node, s16 output of that node, u32 flags, default value
 *     output    name
 */
#include "nintendo/graphs/ainb.h"
#include "nintendo/graphs/blackboard.h"
#include "nintendo/graphs/expressions.h"

#define FLAGS_OF_EXPRESSION 0xC2000000U /* all set: an expression; some: the blackboard */

enum {
    NODE_KIND_COUNT = KIND_POINTER + 1,
    OUTPUT_NAME_MASK = (1 << 30) - 1,
    OUTPUT_INDEX_MASK = 0x7FFF,
    FLAG_USES_DEFAULT = 1 << 23,
    FLAG_IS_OUTPUT = 1 << 24,
    NO_SOURCE = -1,
    FIRST_OF_SEVERAL_SOURCES = -100, /* and downwards */
    SOURCE_SIZE = 8,
    RUN_SIZE = 8,
};

static const char *const kind_names[] = {"Int", "Bool", "Float", "String", "Vector3F", "Pointer"};

/* Properties, inputs or outputs. Inputs and outputs alternate, in the runs and in their table. */
struct role {
    const char *key;
    enum ainb_field table;
    size_t stride, position;
    size_t fixed_size, pointer_size; /* of a record: without its value, and of the pointer kind */
    bool has_value;
    void (*write)(struct ainb *ainb, struct cursor *in, enum value_kind kind);
};

static void put_enum_patch(struct ainb *ainb, uint64_t value_offset)
{
    struct graph *graph = &ainb->graph;
    graph->document->work += ainb->enum_patches.count;
    for (size_t i = 0; i < ainb->enum_patches.count; i++) {
        struct cursor in =
            document_at(graph->document, ainb->enum_patches.offset + i * AINB_TABLE_RECORD_SIZE);
        if (cursor_u32(&in) == value_offset) {
            graph_put_string(graph, "enum", &in);
            graph_put_string(graph, "enum_value", &in);
            return;
        }
    }
}

static void put_value(struct ainb *ainb, struct cursor *in, enum value_kind kind)
{
    uint64_t offset = cursor_offset(in);
    json_key(ainb->graph.json, "value");
    graph_write_value(&ainb->graph, in, kind);
    if (kind == KIND_INT)
        put_enum_patch(ainb, offset);
}

static void put_name(struct graph *graph, struct cursor *in, enum value_kind kind, uint32_t mask)
{
    json_key(graph->json, "name");
    graph_write_string(graph, cursor_u32(in) & mask);
    if (kind == KIND_POINTER)
        graph_put_string(graph, "class", in);
}

/* With an expression or a blackboard entry, the value is only a default. */
static void put_flags(struct ainb *ainb, uint32_t flags, enum value_kind kind)
{
    struct graph *graph = &ainb->graph;
    uint32_t binding = flags & FLAGS_OF_EXPRESSION;
    if (binding == FLAGS_OF_EXPRESSION) {
        ainb_put_index(ainb, "expression", flags & UINT16_MAX);
        json_key(graph->json, "expression_code");
        expression_write(graph, flags & UINT16_MAX);
    } else if (binding != 0) {
        ainb_put_index(ainb, "blackboard", flags & UINT16_MAX);
        json_key(graph->json, "blackboard_name");
        blackboard_write_name(graph, kind, flags);
    }
    if (flags & FLAG_USES_DEFAULT)
        json_put_bool(graph->json, "uses_default", true);
    if (flags & FLAG_IS_OUTPUT)
        json_put_bool(graph->json, "is_output", true);
}

static void write_property(struct ainb *ainb, struct cursor *in, enum value_kind kind)
{
    put_name(&ainb->graph, in, kind, UINT32_MAX);
    uint32_t flags = cursor_u32(in);
    put_value(ainb, in, kind);
    put_flags(ainb, flags, kind);
}

/* An input's own source, or its run in the table of sources. */
struct sources {
    struct cursor in;
    size_t count;
    bool are_in_table;
};

static void put_source_indices(const struct graph *graph, struct sources sources)
{
    json_put_line_array(graph->json, "sources");
    for (size_t i = 0; i < sources.count && document_ok(graph->document); i++) {
        json_begin_array(graph->json);
        json_number(graph->json, cursor_signed(&sources.in, 2));
        json_number(graph->json, cursor_u16(&sources.in) & OUTPUT_INDEX_MASK);
        json_end_array(graph->json);
        cursor_skip(&sources.in, 4);
    }
    json_end_array(graph->json);
}

/* Another node's damage is not this one's, so it gives no name and no error. */
static struct bytes output_name(struct ainb *ainb, int64_t node, enum value_kind kind,
                                uint32_t index)
{
    const struct document *document = ainb->graph.document;
    if ((uint64_t)node >= graph_node_count(&ainb->graph))
        return (struct bytes){0};
    size_t slot = 2 * kind + 1;
    struct error ignored = {0};
    struct cursor in = cursor_over(document->file, ORDER_LITTLE, &ignored);
    uint64_t first = cursor_u32_at(&in, ainb_node_ports(ainb, (size_t)node) + slot * RUN_SIZE);
    uint32_t count = cursor_u32(&in);
    uint64_t array = cursor_u32_at(&in, document_u32(document, AINB_INPUTS_AND_OUTPUTS) + slot * 4);
    uint32_t name = cursor_u32_at(&in, array + (first + index) * (kind == KIND_POINTER ? 8 : 4));
    return index < count && cursor_ok(&in) ? graph_string(&ainb->graph, name & OUTPUT_NAME_MASK)
                                           : (struct bytes){0};
}

/* Through an expression or a component, the output may be of another kind, which is not stored. */
static void put_output(struct ainb *ainb, int64_t node, uint32_t index, enum value_kind kind,
                       uint32_t flags)
{
    bool is_direct = !(flags & (FLAGS_OF_EXPRESSION | BLACKBOARD_COMPONENT_BITS));
    struct bytes name = is_direct ? output_name(ainb, node, kind, index) : (struct bytes){0};
    json_key(ainb->graph.json, "output");
    if (name.size > 0)
        json_text(ainb->graph.json, name);
    else
        json_number(ainb->graph.json, index);
}

static void put_source_nodes(struct ainb *ainb, struct sources sources, enum value_kind kind,
                             uint32_t input_flags)
{
    struct graph *graph = &ainb->graph;
    json_put_array(graph->json, "from");
    for (size_t i = 0; i < sources.count && document_ok(graph->document); i++) {
        int64_t node = cursor_signed(&sources.in, 2);
        unsigned output = cursor_u16(&sources.in) & OUTPUT_INDEX_MASK;
        uint32_t flags = cursor_u32(&sources.in);
        bool has_code =
            sources.are_in_table && (flags & FLAGS_OF_EXPRESSION) == FLAGS_OF_EXPRESSION;
        (has_code ? json_begin_object : json_begin_line_object)(graph->json);
        if (node != NO_SOURCE) {
            json_key(graph->json, "node_guid");
            graph_write_node(graph, node);
            put_output(ainb, node, output, kind, flags | input_flags);
        }
        if (sources.are_in_table)
            put_flags(ainb, flags, kind);
        json_end_object(graph->json);
    }
    json_end_array(graph->json);
}

static void write_input(struct ainb *ainb, struct cursor *in, enum value_kind kind)
{
    put_name(&ainb->graph, in, kind, UINT32_MAX);
    struct sources sources = {*in, 1};
    int64_t node = cursor_signed(in, 2);
    size_t count = cursor_u16(in);
    uint32_t flags = cursor_u32(in);
    if (node <= FIRST_OF_SEVERAL_SOURCES) {
        uint64_t first = (uint64_t)(FIRST_OF_SEVERAL_SOURCES - node);
        sources =
            (struct sources){ainb_record(ainb, AINB_SOURCES, first, SOURCE_SIZE), count, true};
    }
    put_value(ainb, in, kind);
    if (ainb->shows_indices)
        put_source_indices(&ainb->graph, sources);
    if (node != NO_SOURCE)
        put_source_nodes(ainb, sources, kind, flags);
    put_flags(ainb, flags, kind);
}

static void write_output(struct ainb *ainb, struct cursor *in, enum value_kind kind)
{
    put_name(&ainb->graph, in, kind, OUTPUT_NAME_MASK);
}

static void put_run(struct ainb *ainb, const struct role *role, enum value_kind kind, uint64_t runs)
{
    const struct document *document = ainb->graph.document;
    size_t slot = kind * role->stride + role->position;
    uint64_t first = document_u32(document, runs + slot * RUN_SIZE);
    uint32_t count = document_u32(document, runs + slot * RUN_SIZE + 4);
    if (count == 0)
        return;
    uint64_t array = document_u32(document, document_u32(document, role->table) + slot * 4);
    size_t size = kind == KIND_POINTER
                      ? role->pointer_size
                      : role->fixed_size + (role->has_value ? graph_value_size(kind) : 0);
    json_put_array(document->json, kind_names[kind]);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct cursor in = document_at(document, array + (first + i) * size);
        json_begin_object(document->json);
        role->write(ainb, &in, kind);
        json_end_object(document->json);
    }
    json_end_array(document->json);
}

static void put_role(struct ainb *ainb, const struct role *role, uint64_t runs)
{
    json_put_object(ainb->graph.json, role->key);
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        put_run(ainb, role, (enum value_kind)kind, runs);
    json_end_object(ainb->graph.json);
}

void ainb_put_properties(struct ainb *ainb, uint64_t runs)
{
    static const struct role properties = {
        .key = "properties",
        .table = AINB_PROPERTIES,
        .stride = 1,
        .fixed_size = 8,
        .pointer_size = 12,
        .has_value = true,
        .write = write_property,
    };
    put_role(ainb, &properties, runs);
}

void ainb_put_inputs_and_outputs(struct ainb *ainb, uint64_t runs)
{
    static const struct role inputs = {
        .key = "inputs",
        .table = AINB_INPUTS_AND_OUTPUTS,
        .stride = 2,
        .fixed_size = 12,
        .pointer_size = 20,
        .has_value = true,
        .write = write_input,
    };
    static const struct role outputs = {
        .key = "outputs",
        .table = AINB_INPUTS_AND_OUTPUTS,
        .stride = 2,
        .position = 1,
        .fixed_size = 4,
        .pointer_size = 8,
        .write = write_output,
    };
    put_role(ainb, &inputs, runs);
    put_role(ainb, &outputs, runs);
}
