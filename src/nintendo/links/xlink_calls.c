/*
 * What a user of an XLink can be asked for. A call is an asset, or a container that picks others.
 *
 *     call       name, at 0A u16 is a container, s32 duration, s32 parent, u32 id, at 20 u64 offset
 *                of its container or its parameters, u64 offset of its condition
 *     container  u8 type, u8 flag, 2 bytes, s32 first child, s32 last, 4 bytes
 *       switch   at 10 name of a property, at 1E u8 is global, u8 is an action slot
 *       grid     at 10 names of two properties, at 24 u16 which are global, u8 count of each one's
 *                values, those as u32, an s32 call for each pair
 *     condition  u32 type of the container, and by that type the fields in put_condition_fields
 */
#include "base/bounds.h"
#include "base/memory.h"
#include "format/record.h"
#include "nintendo/links/xlink.h"

enum container_type {
    SWITCH,
    RANDOM,
    RANDOM_NO_REPEAT,
    BLEND,
    SEQUENCE,
    GRID,
};

enum {
    CALL_FLAGS = 0x0A,
    CALL_PARENT = 0x10,
    CALL_CONTENT = 0x20,
    CALL_CONDITION = 0x28,
    MAX_CALL_DEPTH = MAX_VALUE_DEPTH / 3, /* each takes two levels of JSON */
};

struct call_tree {
    const struct xlink *xlink;
    struct xlink_array calls;
    bool *is_written;
};

static void put_comparison(const struct xlink *xlink, uint64_t condition)
{
    static const char *const comparisons[] = {"==", ">", ">=", "<", "<=", "!="};
    static const struct record_type *const types[] = {NULL,           &record_i32, &record_f32,
                                                      &record_bool32, &record_i32, &record_f32};
    const struct document *document = xlink->document;
    unsigned kind = document_u8(document, condition + 4);
    json_put_enum(xlink->json, "compare", comparisons, COUNT_OF(comparisons),
                  document_u8(document, condition + 5));
    if (kind == 0)
        json_put_text(xlink->json, "value", xlink_name(xlink, condition + 0x10));
    else if (kind < COUNT_OF(types))
        record_put(document, RECORD_FIELDS({"value", 0x0C, types[kind]}), condition);
    else
        format_error(document->error, condition, "a condition has the unknown kind %u", kind);
}

static void put_condition_fields(const struct xlink *xlink, uint64_t condition)
{
    const struct document *document = xlink->document;
    uint32_t type = document_u32(document, condition);
    if (type == SWITCH)
        put_comparison(xlink, condition);
    else if (type == RANDOM || type == RANDOM_NO_REPEAT)
        record_put(document, RECORD_FIELDS({"weight", 4, &record_f32}), condition);
    else if (type == BLEND)
        record_put(document,
                   RECORD_FIELDS({"min", 4, &record_f32}, {"max", 8, &record_f32},
                                 {"fade_to_max", 12, &record_u8}, {"fade_to_min", 13, &record_u8}),
                   condition);
    else if (type == SEQUENCE)
        record_put(document, RECORD_FIELDS({"continue_on_fade", 4, &record_i32}), condition);
    else
        json_put_number(xlink->json, "type", type);
}

void xlink_put_condition(const struct xlink *xlink, uint64_t at)
{
    uint64_t offset = document_u64(xlink->document, at);
    if (xlink_is_none(offset) || document_u32(xlink->document, xlink->conditions + offset) == GRID)
        return; /* a grid's cells say when each child is picked */
    json_put_line_object(xlink->json, "condition");
    put_condition_fields(xlink, xlink->conditions + offset);
    json_end_object(xlink->json);
}

void xlink_write_call_key(const struct xlink *xlink, struct xlink_array calls, int64_t index)
{
    if ((uint64_t)index < calls.count)
        json_text(xlink->json, xlink_name(xlink, calls.offset + (uint64_t)index * XLINK_CALL_SIZE));
    else
        json_number(xlink->json, index);
}

static void put_grid(const struct call_tree *tree, uint64_t container)
{
    const struct xlink *xlink = tree->xlink;
    struct json *json = xlink->json;
    struct cursor in = document_at(xlink->document, container + 0x24);
    uint16_t global = cursor_u16(&in);
    size_t counts[2];
    json_put_line_array(json, "properties");
    for (size_t axis = 0; axis < 2; axis++) {
        counts[axis] = cursor_u8(&in);
        json_text(json, xlink_name(xlink, container + 0x10 + 8 * axis));
    }
    json_end_array(json);
    json_put_line_array(json, "global");
    json_bool(json, global & 1);
    json_bool(json, global & 2);
    json_end_array(json);
    json_put_line_array(json, "values");
    for (size_t axis = 0; axis < 2; axis++) {
        json_begin_array(json);
        for (size_t i = 0; i < counts[axis]; i++)
            json_number(json, cursor_u32(&in));
        json_end_array(json);
    }
    json_end_array(json);
    json_put_line_array(json, "cells");
    for (size_t i = 0; i < counts[0] * counts[1] && document_ok(xlink->document); i++) {
        int64_t call = cursor_signed(&in, 4);
        if (call < 0)
            json_null(json);
        else
            xlink_write_call_key(xlink, tree->calls, call);
    }
    json_end_array(json);
}

static void write_call(const struct call_tree *tree, size_t index, unsigned depth);

/* A child that is written elsewhere, or lies too deep, is only named here. */
static void put_children(const struct call_tree *tree, uint64_t container, unsigned depth)
{
    const struct xlink *xlink = tree->xlink;
    int64_t first = (int32_t)document_u32(xlink->document, container + 4);
    int64_t last = (int32_t)document_u32(xlink->document, container + 8);
    json_put_array(xlink->json, "children");
    for (int64_t i = first; first >= 0 && i <= last && document_ok(xlink->document); i++) {
        if ((uint64_t)i >= tree->calls.count) {
            json_number(xlink->json, last);
            break;
        }
        if (tree->is_written[i] || depth == MAX_CALL_DEPTH)
            xlink_write_call_key(xlink, tree->calls, i);
        else
            write_call(tree, (size_t)i, depth + 1);
    }
    json_end_array(xlink->json);
}

static void put_container(const struct call_tree *tree, uint64_t container, unsigned depth)
{
    static const char *const types[] = {"switch", "random", "random_no_repeat", "blend", "sequence",
                                        "grid",   "jump"};
    const struct xlink *xlink = tree->xlink;
    const struct document *document = xlink->document;
    unsigned type = document_u8(document, container);
    json_put_enum(xlink->json, "container", types, COUNT_OF(types), type);
    if (type == SWITCH || (type == BLEND && document_u8(document, container + 1) != 0)) {
        bool is_slot = document_u8(document, container + 0x1F) != 0;
        json_put_text(xlink->json, is_slot ? "action_slot" : "property",
                      xlink_name(xlink, container + 0x10));
        json_put_bool(xlink->json, "global", document_u8(document, container + 0x1E) != 0);
    } else if (type == GRID) {
        put_grid(tree, container);
    }
    put_children(tree, container, depth);
}

/* An asset takes one line, since the game has a great many. */
static void write_call(const struct call_tree *tree, size_t index, unsigned depth)
{
    static const struct record_field fields[] = {
        {"guid", 0x14, &record_hash32}, {"duration", 0x0C, &record_i32}, {0}};
    const struct xlink *xlink = tree->xlink;
    const struct document *document = xlink->document;
    uint64_t call = tree->calls.offset + index * XLINK_CALL_SIZE;
    uint64_t content = document_u64(document, call + CALL_CONTENT);
    bool is_container = document_u16(document, call + CALL_FLAGS) & 1;
    tree->is_written[index] = true;
    (is_container ? json_begin_object : json_begin_line_object)(xlink->json);
    json_put_text(xlink->json, "key", xlink_name(xlink, call));
    record_put(document, fields, call);
    xlink_put_condition(xlink, call + CALL_CONDITION);
    if (!xlink_is_none(content) && is_container) {
        put_container(tree, tree->calls.offset + tree->calls.count * XLINK_CALL_SIZE + content,
                      depth);
    } else if (!xlink_is_none(content)) {
        json_key(xlink->json, "params");
        xlink_write_parameters(xlink, XLINK_OF_ASSET, xlink->asset_sets + content);
    }
    json_end_object(xlink->json);
}

void xlink_put_calls(const struct xlink *xlink, struct xlink_array calls)
{
    const struct document *document = xlink->document;
    SCOPED_FREE bool *is_written =
        memory_zeroed_or_error(calls.count, sizeof *is_written, document->error);
    struct call_tree tree = {xlink, calls, is_written};
    json_put_array(xlink->json, "calls");
    /* The second pass takes those that their parents did not. */
    for (int pass = 0; is_written && pass < 2; pass++) {
        for (size_t i = 0; i < calls.count && document_ok(document); i++) {
            uint64_t call = calls.offset + i * XLINK_CALL_SIZE;
            if (!is_written[i] && (pass > 0 || document_u32(document, call + CALL_PARENT) >> 31))
                write_call(&tree, i, 0);
        }
    }
    json_end_array(xlink->json);
}
