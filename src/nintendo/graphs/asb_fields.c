/*
 *     value           u32 flags, then the value. With bit 31 that is only a default, the low 16
 *                     bits are an index, and bits 28-29 say when it is chosen anew
 *     controller      u32 source, f32 adjust, u32 mode, f32 default, rate, base, minimum, maximum
 *     event           u32 count of triggers, u32 of holds, those: name, u32, u32 offset of the
 *                     parameters, u32 their size, u32 hash, f32 start, and in a hold f32 end
 *     parameters      u32 count; each a u32 with the offset of a value, and its kind in the
 *                     top byte
 *     material blend  name, f32 start
 */
#include "nintendo/graphs/asb_fields.h"

#include "base/memory.h"
#include "nintendo/graphs/blackboard.h"
#include "nintendo/graphs/expressions.h"

enum {
    FROM_EXPRESSION = 1 << 24,
    FROM_COMMAND = 1 << 25,
    FROM_CONTROLLER = 1 << 30,
    SELECT_MODE_SHIFT = 28,
    CONTROLLER_SIZE = 32,
    MATERIAL_BLEND_SIZE = 8,
    PARAMETER_OFFSET_MASK = 0xFFFFFF,
};

bool asb_find_record(const struct graph *graph, enum asb_header_field table, uint32_t index,
                     size_t size, struct cursor *in)
{
    uint64_t offset = document_u32(graph->document, table);
    if (offset == 0 || index >= document_u32(graph->document, offset)) {
        json_number(graph->json, index);
        return false;
    }
    *in = document_at(graph->document, offset + 4 + (uint64_t)index * size);
    return true;
}

bool asb_find_counted_record(const struct graph *graph, enum asb_header_field table,
                             enum asb_header_field count, uint32_t index, size_t size,
                             struct cursor *in)
{
    const struct document *document = graph->document;
    if (index >= document_u32(document, count)) {
        json_number(graph->json, index);
        return false;
    }
    *in = document_at(document, document_u32(document, table) + (uint64_t)index * size);
    return true;
}

void asb_write_strings(struct graph *graph, uint32_t offset)
{
    json_begin_line_array(graph->json);
    if (offset != 0 && offset != UINT32_MAX) {
        struct cursor in = document_at(graph->document, offset);
        size_t count = cursor_count(&in, cursor_u32(&in), 4, "strings");
        for (size_t i = 0; i < count && document_ok(graph->document); i++)
            graph_write_string(graph, cursor_u32(&in));
    }
    json_end_array(graph->json);
}

void asb_put_tags(struct graph *graph, uint32_t offset)
{
    if (offset == 0)
        return;
    json_key(graph->json, "tags");
    asb_write_strings(graph, offset);
}

void asb_write_controller(struct graph *graph, uint32_t index)
{
    struct cursor in;
    if (!asb_find_counted_record(graph, ASB_CONTROLLERS, ASB_CONTROLLER_COUNT, index,
                                 CONTROLLER_SIZE, &in))
        return;
    uint32_t source = cursor_u32(&in);
    json_begin_line_object(graph->json);
    json_key(graph->json, source >> 31 ? "command_data" : "blackboard");
    if (source >> 31)
        json_number(graph->json, source & UINT16_MAX);
    else
        blackboard_write_name(graph, KIND_FLOAT, source & UINT16_MAX);
    asb_put_fields(graph, &in,
                   ASB_FIELDS({"adjust", ASB_F32}, {"mode", ASB_U32}, {"default", ASB_F32},
                              {"rate", ASB_F32}, {"base", ASB_F32}, {"min", ASB_F32},
                              {"max", ASB_F32}));
    json_end_object(graph->json);
}

static void put_source(struct graph *graph, uint32_t flags, enum value_kind kind)
{
    uint32_t index = flags & UINT16_MAX;
    if (flags & FROM_EXPRESSION) {
        json_key(graph->json, "expression");
        expression_write(graph, index);
    } else if (kind == KIND_FLOAT && flags & FROM_CONTROLLER) {
        json_key(graph->json, "controller");
        asb_write_controller(graph, index);
    } else if ((kind == KIND_FLOAT || kind == KIND_STRING) && flags & FROM_COMMAND) {
        json_put_number(graph->json, "command_data", index);
    } else {
        json_key(graph->json, "blackboard");
        blackboard_write_name(graph, kind, kind == KIND_FLOAT ? flags : index);
    }
}

static void write_value(struct graph *graph, struct cursor *in, enum value_kind kind)
{
    uint32_t flags = cursor_u32(in);
    if (!(flags >> 31)) {
        graph_write_value(graph, in, kind);
        return;
    }
    (flags & FROM_EXPRESSION ? json_begin_object : json_begin_line_object)(graph->json);
    put_source(graph, flags, kind);
    json_put_number(graph->json, "select_mode", flags >> SELECT_MODE_SHIFT & 3);
    json_key(graph->json, "default");
    graph_write_value(graph, in, kind);
    json_end_object(graph->json);
}

static void put_event_parameters(struct graph *graph, uint32_t offset)
{
    static const enum value_kind kinds[] = {KIND_BOOL, KIND_INT, KIND_FLOAT, KIND_STRING};
    struct cursor list = document_at(graph->document, offset);
    size_t count = cursor_count(&list, cursor_u32(&list), 4, "parameters");
    json_put_array(graph->json, "params");
    for (size_t i = 0; i < count && document_ok(graph->document); i++) {
        uint32_t word = cursor_u32(&list);
        uint32_t code = word >> 24; /* 0x10, 0x20 and so on */
        struct cursor in = document_at(graph->document, word & PARAMETER_OFFSET_MASK);
        if (code % 0x10 == 0 && code / 0x10 - 1 < COUNT_OF(kinds))
            write_value(graph, &in, kinds[code / 0x10 - 1]);
        else
            cursor_fail(&list, "a parameter has the unknown kind 0x%x", code);
    }
    json_end_array(graph->json);
}

static void put_triggers(struct graph *graph, struct cursor *in, uint32_t count, bool are_holds)
{
    json_put_array(graph->json, are_holds ? "holds" : "triggers");
    for (uint32_t i = 0; i < count && document_ok(graph->document); i++) {
        json_begin_line_object(graph->json);
        asb_put_fields(graph, in, ASB_FIELDS({"name", ASB_POOL_STRING}, {"unknown", ASB_U32}));
        uint32_t parameters = cursor_u32(in);
        cursor_skip(in, 4);
        asb_put_fields(graph, in, ASB_FIELDS({"hash", ASB_HASH}, {"start", ASB_F32}));
        if (are_holds)
            json_put_float(graph->json, "end", cursor_f32(in));
        put_event_parameters(graph, parameters);
        json_end_object(graph->json);
    }
    json_end_array(graph->json);
}

static void write_event(struct graph *graph, uint32_t index)
{
    const struct document *document = graph->document;
    if (index >= document_u32(document, ASB_EVENT_COUNT)) {
        json_number(graph->json, index);
        return;
    }
    uint64_t slot = document_u32(document, ASB_EVENTS) + 4 * (uint64_t)index;
    struct cursor in = document_at(document, document_u32(document, slot));
    uint32_t trigger_count = cursor_u32(&in);
    uint32_t hold_count = cursor_u32(&in);
    json_begin_object(graph->json);
    put_triggers(graph, &in, trigger_count, false);
    put_triggers(graph, &in, hold_count, true);
    json_end_object(graph->json);
}

static void write_material_blend(struct graph *graph, uint32_t number)
{
    struct cursor in;
    if (number == 0) {
        json_null(graph->json);
    } else if (asb_find_record(graph, ASB_MATERIAL_BLENDS, number - 1, MATERIAL_BLEND_SIZE, &in)) {
        json_begin_line_object(graph->json);
        asb_put_fields(graph, &in, ASB_FIELDS({"name", ASB_POOL_STRING}, {"start", ASB_F32}));
        json_end_object(graph->json);
    }
}

static void write_field(struct graph *graph, struct cursor *in, enum asb_type type)
{
    switch (type) {
    case ASB_U32:
        json_number(graph->json, cursor_u32(in));
        break;
    case ASB_F32:
        json_float(graph->json, cursor_f32(in));
        break;
    case ASB_HASH:
        document_write_hash(graph->json, cursor_u32(in), 4);
        break;
    case ASB_BYTE_FLAG:
        json_bool(graph->json, cursor_u8(in) != 0);
        break;
    case ASB_POOL_STRING:
        graph_write_string(graph, cursor_u32(in));
        break;
    case ASB_GUID:
        json_guid(graph->json, in);
        break;
    case ASB_NODE:
        graph_write_node(graph, cursor_signed(in, 4));
        break;
    case ASB_SHORT_NODE:
        graph_write_node(graph, cursor_u16(in));
        break;
    case ASB_TAG_LIST:
        asb_write_strings(graph, cursor_u32(in));
        break;
    case ASB_EVENT:
        write_event(graph, cursor_u32(in));
        break;
    case ASB_MATERIAL_BLEND:
        write_material_blend(graph, cursor_u32(in));
        break;
    default:
        write_value(graph, in, (enum value_kind)type);
    }
}

void asb_put_fields(struct graph *graph, struct cursor *in, const struct asb_field *fields)
{
    for (; fields && fields->key; fields++) {
        json_key(graph->json, fields->key);
        write_field(graph, in, fields->type);
    }
}
