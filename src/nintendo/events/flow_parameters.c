/*
 * The values of a flowchart or a timeline:
 *
 *     value     u8 type, u8 0, u16 count, 4 bytes, dictionary, the data
 *     variable  8 bytes of data or a pointer to an array's, u16 count, u8 type
 */
#include "base/bounds.h"
#include "format/document_errors.h"
#include "nintendo/events/flow.h"
#include "nintendo/game_paths.h"
#include "nintendo/references.h"
#include "nintendo/switch_header.h"

enum value_type {
    TYPE_ARGUMENT,
    TYPE_CONTAINER,
    TYPE_INT,
    TYPE_BOOL,
    TYPE_FLOAT,
    TYPE_STRING,
    TYPE_WIDE_STRING,
    TYPE_INT_ARRAY, /* the arrays are in the same order */
    TYPE_STRING_ARRAY = 10,
    TYPE_WIDE_STRING_ARRAY,
    TYPE_ACTOR,
};

enum {
    VALUE_COUNT = 0x02,
    VALUE_DICTIONARY = 0x08,
    VALUE_DATA = 0x10,
    VARIABLE_COUNT = 0x08,
    VARIABLE_TYPE = 0x0A,
};

static void refer_to_string(struct document *document, struct bytes text)
{
    struct bytes file = game_path_of_message(text);
    if (file.size > 0)
        refer_to_file(document, "", file, ".msbt", REFERENCE_BY_PATH);
    else
        refer_to_text(document, text, false);
}

static void write_scalar(const struct flow *flow, unsigned type, uint64_t data)
{
    struct document *document = flow->document;
    if (type == TYPE_INT) {
        json_number(flow->json, (int32_t)document_u32(document, data));
        json_note_type(flow->json, JSON_INT);
    } else if (type == TYPE_BOOL) {
        json_bool(flow->json, document_u32(document, data) != 0);
    } else if (type == TYPE_FLOAT) {
        json_float(flow->json, document_f32(document, data));
        json_note_type(flow->json, JSON_FLOAT);
    } else {
        struct bytes text = switch_name(document, data);
        json_text(flow->json, text);
        if (document->sink)
            refer_to_string(document, text);
    }
}

static void write_plain(const struct flow *flow, unsigned type, size_t count, uint64_t data)
{
    if (type >= TYPE_INT && type <= TYPE_STRING) {
        write_scalar(flow, type, data);
    } else if (type >= TYPE_INT_ARRAY && type <= TYPE_STRING_ARRAY) {
        size_t size = type == TYPE_STRING_ARRAY ? 8 : 4;
        json_begin_line_array(flow->json);
        for (size_t i = 0; i < count && document_ok(flow->document); i++)
            write_scalar(flow, type - TYPE_INT_ARRAY + TYPE_INT, data + i * size);
        json_end_array(flow->json);
    } else if (type == TYPE_WIDE_STRING || type == TYPE_WIDE_STRING_ARRAY) {
        document_unsupported(flow->document, "a wide string has no public layout");
    } else {
        format_error(flow->document->error, data, "a value has the unknown type %u", type);
    }
}

static void write_value(const struct flow *flow, uint64_t value, unsigned depth);

static void write_container(const struct flow *flow, uint64_t value, unsigned depth)
{
    struct document *document = flow->document;
    struct switch_dictionary names = switch_dictionary(document, value + VALUE_DICTIONARY);
    if (names.count != document_u16(document, value + VALUE_COUNT))
        format_error(document->error, value, "parameters and their names differ in number");
    if (depth == MAX_VALUE_DEPTH / 2)
        format_error(document->error, value, "parameters form a cycle, or nest too deeply");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_begin_object(flow->json);
    for (size_t i = 0; i < names.count && document_ok(document); i++) {
        key_set_write(&keys, flow->json, switch_name(document, switch_dictionary_name(names, i)));
        struct json_mark mark = json_mark(flow->json);
        write_value(flow, document_u64(document, value + VALUE_DATA + 8 * i), depth + 1);
        document_recover_value(document, &mark);
    }
    json_end_object(flow->json);
}

static void write_value(const struct flow *flow, uint64_t value, unsigned depth)
{
    struct document *document = flow->document;
    unsigned type = document_u8(document, value);
    uint64_t data = value + VALUE_DATA;
    if (type == TYPE_CONTAINER) {
        write_container(flow, value, depth);
    } else if (type == TYPE_ARGUMENT || type == TYPE_ACTOR) {
        json_begin_line_object(flow->json);
        json_put_text(flow->json, type == TYPE_ACTOR ? "$actor" : "$argument",
                      switch_name(document, data));
        if (type == TYPE_ACTOR)
            json_put_text(flow->json, "sub_name", switch_name(document, data + 8));
        json_end_object(flow->json);
    } else {
        write_plain(flow, type, document_u16(document, value + VALUE_COUNT), data);
    }
}

static bool is_empty(const struct document *document, uint64_t value)
{
    return range_fits(value, VALUE_DATA, document->file.size) &&
           document_u8(document, value) == TYPE_CONTAINER &&
           document_u16(document, value + VALUE_COUNT) == 0;
}

void flow_put_parameters(const struct flow *flow, uint64_t offset)
{
    uint64_t value = document_u64(flow->document, offset);
    if (value == 0 || is_empty(flow->document, value) || !document_ok(flow->document))
        return;
    json_key(flow->json, "params");
    struct json_mark mark = json_mark(flow->json);
    write_value(flow, value, 0);
    document_recover_value(flow->document, &mark);
}

void flow_write_variable(const struct flow *flow, uint64_t offset)
{
    unsigned type = document_u8(flow->document, offset + VARIABLE_TYPE);
    write_plain(flow, type, document_u16(flow->document, offset + VARIABLE_COUNT),
                type >= TYPE_INT_ARRAY ? document_u64(flow->document, offset) : offset);
}
