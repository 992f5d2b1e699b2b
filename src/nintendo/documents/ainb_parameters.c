/*
 * The parameters of an AINB graph. Those of the pointer kind have a class after their name.
 *
 *     property  name, u32 flags, value
 *     input     name, s16 node, s16 output of that node, u32 flags, default value
 *     output    name
 *
 * The blackboard has a header for each kind (u16 count, u16 first entry, u16 offset of the values,
 * u16 0), then all entries (name, note), then all values.
 */
#include "base/memory.h"
#include "nintendo/documents/ainb.h"

#define FLAGS_OF_EXPRESSION 0xC2000000U /* all set: an expression; some: the blackboard */

/* All but the last are in the order of a node's runs. */
enum parameter_kind {
    KIND_INT,
    KIND_BOOL,
    KIND_FLOAT,
    KIND_STRING,
    KIND_VECTOR,
    KIND_POINTER,
    KIND_UNSIGNED,
};

enum {
    NODE_KIND_COUNT = KIND_POINTER + 1,
    OUTPUT_NAME_MASK = (1 << 30) - 1,
    ENTRY_NAME_MASK = (1 << 22) - 1,
    OUTPUT_INDEX_MASK = 0x7FFF,
    FIRST_OF_SEVERAL_SOURCES = -100, /* and downwards */
    SOURCE_SIZE = 8,
    RUN_SIZE = 8,
    BLACKBOARD_RECORD_SIZE = 8,
};

static const struct {
    const char *name, *name_on_blackboard;
    size_t value_size;
} kinds[] = {
    [KIND_INT] = {"Int", "S32", 4},
    [KIND_BOOL] = {"Bool", "Bool", 4},
    [KIND_FLOAT] = {"Float", "F32", 4},
    [KIND_STRING] = {"String", "String", 4},
    [KIND_VECTOR] = {"Vector3F", "Vec3f", 12},
    [KIND_POINTER] = {"Pointer", "VoidPtr", 0},
    [KIND_UNSIGNED] = {NULL, "U32", 4},
};

/* Properties, inputs or outputs. Inputs and outputs alternate, in the runs and in their table. */
struct role {
    const char *key;
    enum ainb_field table;
    size_t stride, position;
    size_t fixed_size, pointer_size; /* of a record: without its value, and of the pointer kind */
    bool has_value;
    void (*write)(const struct document *document, struct cursor *in, enum parameter_kind kind);
};

static void put_value(const struct document *document, struct cursor *in, enum parameter_kind kind)
{
    struct json *json = document->json;
    json_key(json, "value");
    if (kind == KIND_INT)
        json_number(json, cursor_signed(in, 4));
    else if (kind == KIND_UNSIGNED)
        json_number(json, cursor_u32(in));
    else if (kind == KIND_BOOL)
        json_bool(json, cursor_u32(in) != 0);
    else if (kind == KIND_FLOAT)
        json_float(json, cursor_f32(in));
    else if (kind == KIND_STRING)
        json_text(json, ainb_string(document, cursor_u32(in)));
    else if (kind == KIND_VECTOR)
        document_write_vector(json, in, 3);
    else
        json_null(json);
}

static void put_name(const struct document *document, struct cursor *in, enum parameter_kind kind,
                     uint32_t mask)
{
    json_put_text(document->json, "name", ainb_string(document, cursor_u32(in) & mask));
    if (kind == KIND_POINTER)
        ainb_put_string(document, "class", in);
}

/* Marks a value that is only the default for an expression or a blackboard entry. */
static void put_binding(struct json *json, uint32_t flags)
{
    uint32_t binding = flags & FLAGS_OF_EXPRESSION;
    if (binding != 0)
        json_put_number(json, binding == FLAGS_OF_EXPRESSION ? "expression" : "blackboard",
                        flags & UINT16_MAX);
}

static void write_property(const struct document *document, struct cursor *in,
                           enum parameter_kind kind)
{
    put_name(document, in, kind, UINT32_MAX);
    uint32_t flags = cursor_u32(in);
    put_value(document, in, kind);
    put_binding(document->json, flags);
}

static void write_source(struct json *json, struct cursor in)
{
    json_begin_line_array(json);
    json_number(json, cursor_signed(&in, 2));
    json_number(json, cursor_u16(&in) & OUTPUT_INDEX_MASK);
    json_end_array(json);
}

static void put_sources(const struct document *document, struct cursor source)
{
    struct cursor in = source;
    int64_t node = cursor_signed(&in, 2);
    json_put_line_array(document->json, "sources");
    if (node > FIRST_OF_SEVERAL_SOURCES) {
        write_source(document->json, source);
    } else {
        uint64_t first = (uint64_t)(FIRST_OF_SEVERAL_SOURCES - node);
        size_t count = cursor_u16(&in);
        for (size_t i = 0; i < count && document_ok(document); i++)
            write_source(document->json,
                         ainb_record(document, AINB_SOURCES, first + i, SOURCE_SIZE));
    }
    json_end_array(document->json);
}

static void write_input(const struct document *document, struct cursor *in,
                        enum parameter_kind kind)
{
    put_name(document, in, kind, UINT32_MAX);
    struct cursor source = *in;
    cursor_skip(in, 4);
    uint32_t flags = cursor_u32(in);
    put_value(document, in, kind);
    put_sources(document, source);
    put_binding(document->json, flags);
}

static void write_output(const struct document *document, struct cursor *in,
                         enum parameter_kind kind)
{
    put_name(document, in, kind, OUTPUT_NAME_MASK);
}

static void put_run(const struct document *document, const struct role *role,
                    enum parameter_kind kind, uint64_t runs)
{
    size_t slot = kind * role->stride + role->position;
    uint64_t first = document_u32(document, runs + slot * RUN_SIZE);
    uint32_t count = document_u32(document, runs + slot * RUN_SIZE + 4);
    if (count == 0)
        return;
    uint64_t array = document_u32(document, document_u32(document, role->table) + slot * 4);
    size_t size = kind == KIND_POINTER
                      ? role->pointer_size
                      : role->fixed_size + (role->has_value ? kinds[kind].value_size : 0);
    json_put_array(document->json, kinds[kind].name);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct cursor in = document_at(document, array + (first + i) * size);
        json_begin_object(document->json);
        role->write(document, &in, kind);
        json_end_object(document->json);
    }
    json_end_array(document->json);
}

static void put_role(const struct document *document, const struct role *role, uint64_t runs)
{
    json_put_object(document->json, role->key);
    for (size_t kind = 0; kind < NODE_KIND_COUNT; kind++)
        put_run(document, role, (enum parameter_kind)kind, runs);
    json_end_object(document->json);
}

void ainb_put_properties(const struct document *document, uint64_t runs)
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
    put_role(document, &properties, runs);
}

void ainb_put_inputs_and_outputs(const struct document *document, uint64_t runs)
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
    put_role(document, &inputs, runs);
    put_role(document, &outputs, runs);
}

/* Reads one header, and that kind's entries. */
static void put_entries(const struct document *document, enum parameter_kind kind,
                        struct cursor *header, struct cursor *entries, uint64_t values_offset)
{
    size_t count = cursor_u16(header);
    cursor_skip(header, 2);
    uint16_t offset = cursor_u16(header);
    cursor_skip(header, 2);
    if (count == 0)
        return;
    struct json *json = document->json;
    struct cursor values = document_at(document, values_offset + offset);
    json_put_array(json, kinds[kind].name_on_blackboard);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_object(json);
        json_put_text(json, "name", ainb_string(document, cursor_u32(entries) & ENTRY_NAME_MASK));
        put_value(document, &values, kind);
        struct bytes note = ainb_string(document, cursor_u32(entries));
        if (note.size > 0)
            json_put_text(json, "note", note);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_kinds(const struct document *document)
{
    static const enum parameter_kind order[] = {KIND_STRING, KIND_INT,    KIND_UNSIGNED, KIND_FLOAT,
                                                KIND_BOOL,   KIND_VECTOR, KIND_POINTER};
    bool has_unsigned = document_u32(document, AINB_VERSION) == AINB_WITH_UNSIGNED;
    struct cursor header = ainb_record(document, AINB_BLACKBOARD, 0, 0);
    struct cursor entries = header;
    uint64_t entry_count = 0;
    for (size_t i = 0; i < COUNT_OF(order) - !has_unsigned; i++) {
        entry_count += cursor_u16(&entries);
        cursor_skip(&entries, BLACKBOARD_RECORD_SIZE - 2);
    }
    uint64_t values_offset = cursor_offset(&entries) + entry_count * BLACKBOARD_RECORD_SIZE;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] != KIND_UNSIGNED || has_unsigned)
            put_entries(document, order[i], &header, &entries, values_offset);
    }
}

void ainb_put_blackboard(const struct document *document)
{
    json_put_object(document->json, "blackboard");
    if (document_u32(document, AINB_BLACKBOARD) != 0)
        put_kinds(document);
    json_end_object(document->json);
}
