/*
 *     node              u16 type, u8 count of sync controls, u8 no state transition, u32 offset of
 *                       its tags, u32 of its body, u16 first controller, u16 count, u16 first sync
 *                       index, u16 marking plus 1, GUID
 *     body              the fields of its type, u8 count and u8 first position for each class of
 *                       link, u32 offset of each link
 *     sync control      u32 type, u32 offset of its fields, GUID
 *     marking           three strings
 *     state transition  u16 from, u16 to, u32 check, two flags, u16 0, u32, four conditions
 *     condition         u16 kind, u16 comparison, two values
 */
#include "nintendo/graphs/asb_nodes.h"

#include "base/memory.h"
#include "format/document_errors.h"
#include "nintendo/graphs/asb_fields.h"

enum {
    BOOL_SELECTOR = 21,
    CLASS_CHILDREN = 2,
    CLASS_STATE_TRANSITIONS = 3,
    SYNC_CONTROL_SIZE = 24,
    SYNC_TYPE_EMPTY = 3,
    MARKING_STRINGS = 3,
    STATE_TRANSITION_SIZE = 0x60,
    CONDITION_COUNT = 4,
    CONDITION_VALUES_SIZE = 16,
    UNUSED_BOUND_SIZE = 8,
};

struct node_type {
    const char *name;
    const struct asb_field *fields;
    /* What comes before the node in a link to a child, and in the last one if that differs. */
    const struct asb_field *child, *last_child;
    bool has_no_body;
};

static const struct asb_field range_child[] = {{"min", ASB_FLOAT}, {"max", ASB_FLOAT}, {0}};
static const struct asb_field range_default[] = {{"default", ASB_STRING}, {0}};

static const struct node_type types[] = {
    [1] = {"FloatSelector",
           ASB_FIELDS({"parameter", ASB_FLOAT}, {"sync", ASB_BOOL}, {"force_run", ASB_U32}),
           range_child, range_default},
    [2] = {"StringSelector",
           ASB_FIELDS({"parameter", ASB_STRING}, {"sync", ASB_BOOL}, {"force_run", ASB_U32}),
           ASB_FIELDS({"case", ASB_STRING}), ASB_FIELDS({"default", ASB_STRING})},
    [3] = {"SkeletalAnimation",
           ASB_FIELDS({"animation", ASB_STRING}, {"unknown1", ASB_U32}, {"unknown2", ASB_U32},
                      {"unknown3", ASB_BOOL}, {"unknown4", ASB_FLOAT})},
    [4] = {"State"},
    [5] = {"Type5", .has_no_body = true},
    [6] = {"OneDimensionalBlender", ASB_FIELDS({"parameter", ASB_FLOAT}, {"lerp_mode", ASB_U32}),
           range_child},
    [7] = {"Sequential", ASB_FIELDS({"use_sync_range", ASB_BOOL}, {"sync_range", ASB_INT},
                                    {"unknown1", ASB_INT})},
    [8] = {"IntSelector",
           ASB_FIELDS({"parameter", ASB_INT}, {"sync", ASB_BOOL}, {"force_run", ASB_U32}),
           ASB_FIELDS({"case", ASB_INT}), ASB_FIELDS({"default", ASB_INT})},
    [9] = {"Simultaneous", ASB_FIELDS({"finish_with_child", ASB_U32})},
    [10] = {"Event", ASB_FIELDS({"event", ASB_EVENT})},
    [11] = {"MaterialAnimation", ASB_FIELDS({"blend", ASB_MATERIAL_BLEND},
                                            {"animation", ASB_STRING}, {"loop", ASB_BOOL})},
    [12] = {"FrameController",
            ASB_FIELDS({"rate", ASB_FLOAT}, {"start", ASB_FLOAT}, {"end", ASB_FLOAT},
                       {"loop_mode", ASB_U32}, {"loop_cancel", ASB_BOOL}, {"unknown1", ASB_BOOL},
                       {"loops", ASB_INT}, {"random_loops", ASB_INT}, {"no_bonus_loop", ASB_BOOL},
                       {"freeze_point", ASB_FLOAT}, {"freeze_frame", ASB_FLOAT},
                       {"loop_duration", ASB_FLOAT}, {"include_first_loop", ASB_U32},
                       {"unknown2", ASB_FLOAT}, {"unknown3", ASB_BOOL}, {"unknown4", ASB_U32},
                       {"unknown5", ASB_U32})},
    [13] = {"DummyAnimation", ASB_FIELDS({"frames", ASB_FLOAT}, {"loop", ASB_BOOL})},
    [14] = {"RandomSelector",
            ASB_FIELDS({"select_mode", ASB_U32}, {"sync", ASB_BOOL}, {"history", ASB_INT},
                       {"force_run", ASB_U32}),
            ASB_FIELDS({"weight", ASB_FLOAT})},
    [15] = {"Type15", .has_no_body = true},
    [16] = {"PreviousTagSelector", ASB_FIELDS({"tag_set", ASB_U32}),
            ASB_FIELDS({"tags", ASB_TAG_LIST})},
    [17] = {"BonePositionSelector",
            ASB_FIELDS({"bone1", ASB_STRING}, {"bone2", ASB_STRING}, {"axis", ASB_U32},
                       {"select_mode", ASB_U32}, {"sync", ASB_BOOL}),
            range_child, range_default},
    [18] = {"BoneAnimation", ASB_FIELDS({"animation", ASB_STRING}, {"loop", ASB_BOOL},
                                        {"unknown1", ASB_BOOL}, {"unknown2", ASB_FLOAT})},
    [19] = {"InitialFrame",
            ASB_FIELDS({"mode", ASB_U32}, {"match_tags", ASB_TAG_LIST}, {"unknown1", ASB_BOOL},
                       {"bone1", ASB_STRING}, {"bone2", ASB_STRING}, {"axis", ASB_U32},
                       {"count_loops", ASB_BOOL}, {"exclude_random_loops", ASB_BOOL})},
    [20] = {"BoneBlender",
            ASB_FIELDS({"bone_group", ASB_STRING}, {"unknown1", ASB_U32}, {"rate", ASB_FLOAT},
                       {"unknown2", ASB_U32}, {"unknown3", ASB_U32})},
    [BOOL_SELECTOR] = {"BoolSelector", ASB_FIELDS({"parameter", ASB_BOOL}, {"sync", ASB_BOOL},
                                                  {"force_run", ASB_U32})},
    [22] = {"Alert", ASB_FIELDS({"message", ASB_STRING})},
    [23] = {"SubtractAnimation"},
    [24] = {"ShapeAnimation", ASB_FIELDS({"animation", ASB_STRING})},
    [25] = {"Type25"},
};

static void write_condition(struct graph *graph, struct cursor *in, unsigned kind)
{
    static const char *const comparisons[] = {">", "<=", "==", "!=", ">=", "<"};
    static const enum asb_type kinds[] = {ASB_FLOAT, ASB_INT, ASB_STRING};
    if (kind > COUNT_OF(kinds)) {
        cursor_fail(in, "a condition has the unknown kind %u", kind);
        return;
    }
    json_begin_line_object(graph->json);
    json_put_enum(graph->json, "compare", comparisons, COUNT_OF(comparisons), cursor_u16(in));
    asb_put_fields(graph, in, ASB_FIELDS({"left", kinds[kind - 1]}, {"right", kinds[kind - 1]}));
    json_end_object(graph->json);
}

static void write_state_transition(struct graph *graph, int64_t index)
{
    struct cursor in;
    if (index < 0) {
        json_null(graph->json);
        return;
    }
    if (!asb_find_record(graph, ASB_STATE_TRANSITIONS, (uint32_t)index, STATE_TRANSITION_SIZE, &in))
        return;
    json_begin_object(graph->json);
    asb_put_fields(graph, &in,
                   ASB_FIELDS({"from", ASB_SHORT_NODE}, {"to", ASB_SHORT_NODE}, {"check", ASB_U32},
                              {"to_next", ASB_BYTE_FLAG}, {"skip", ASB_BYTE_FLAG}));
    cursor_skip(&in, 2);
    json_put_number(graph->json, "unknown", cursor_u32(&in));
    json_put_array(graph->json, "conditions");
    for (size_t i = 0; i < CONDITION_COUNT; i++) {
        unsigned kind = cursor_u16(&in);
        if (kind == 0)
            cursor_skip(&in, 2 + CONDITION_VALUES_SIZE);
        else
            write_condition(graph, &in, kind);
    }
    json_end_array(graph->json);
    json_end_object(graph->json);
}

static void write_state_link(struct graph *graph, struct cursor *in)
{
    int64_t transition = cursor_signed(in, 4);
    json_begin_object(graph->json);
    asb_put_fields(graph, in, ASB_FIELDS({"node", ASB_NODE}));
    json_key(graph->json, "transition");
    write_state_transition(graph, transition);
    json_end_object(graph->json);
}

static void write_child(struct graph *graph, struct cursor *in, const struct node_type *type,
                        size_t position, size_t count)
{
    const struct asb_field *fields =
        position + 1 == count && type->last_child ? type->last_child : type->child;
    json_begin_line_object(graph->json);
    if (type == &types[BOOL_SELECTOR])
        json_put_bool(graph->json, "case", position == 0);
    asb_put_fields(graph, in, fields);
    cursor_skip(in, fields == range_default ? UNUSED_BOUND_SIZE : 0);
    asb_put_fields(graph, in, ASB_FIELDS({"node", ASB_NODE}));
    json_end_object(graph->json);
}

static void put_links(struct graph *graph, struct cursor *runs, const struct node_type *type)
{
    static const char *const classes[] = {
        "states", "unknown_links", "children", "state_transitions", "events", "frame_controls"};
    const struct document *document = graph->document;
    uint64_t pointers = cursor_offset(runs) + 2 * COUNT_OF(classes);
    for (size_t link_class = 0; link_class < COUNT_OF(classes); link_class++) {
        size_t count = cursor_u8(runs);
        uint64_t first = cursor_u8(runs);
        if (count == 0)
            continue;
        json_put_array(graph->json, classes[link_class]);
        for (size_t i = 0; i < count && document_ok(document); i++) {
            struct cursor in =
                document_at(document, document_u32(document, pointers + 4 * (first + i)));
            if (link_class == CLASS_STATE_TRANSITIONS)
                write_state_link(graph, &in);
            else if (link_class == CLASS_CHILDREN && (type->child || type == &types[BOOL_SELECTOR]))
                write_child(graph, &in, type, i, count);
            else
                graph_write_node(graph, cursor_signed(&in, 4));
        }
        json_end_array(graph->json);
    }
}

static void write_sync_control(struct graph *graph, uint32_t index)
{
    static const struct asb_field fading[] = {{"fade_in", ASB_FLOAT}, {"unknown", ASB_U32}, {0}};
    static const struct asb_field starting[] = {
        {"start", ASB_FLOAT}, {"normalized_start", ASB_FLOAT}, {"unknown", ASB_FLOAT}, {0}};
    const struct document *document = graph->document;
    struct cursor in;
    if (!asb_find_counted_record(graph, ASB_SYNC_CONTROLS, ASB_SYNC_CONTROL_COUNT, index,
                                 SYNC_CONTROL_SIZE, &in))
        return;
    uint32_t type = cursor_u32(&in);
    uint32_t offset = cursor_u32(&in);
    json_begin_line_object(graph->json);
    json_put_number(graph->json, "type", type);
    asb_put_fields(graph, &in, ASB_FIELDS({"guid", ASB_GUID}));
    if (type <= 1) {
        in = document_at(document, offset);
        asb_put_fields(graph, &in, type == 0 ? fading : starting);
    } else if (type != SYNC_TYPE_EMPTY) {
        json_put_bool(graph->json, "undecoded", true);
    }
    json_end_object(graph->json);
}

static void put_sync_controls(struct graph *graph, uint64_t first, size_t count)
{
    uint64_t indices = document_u32(graph->document, ASB_SYNC_INDICES);
    json_put_array(graph->json, "sync_controls");
    for (size_t i = 0; i < count && document_ok(graph->document); i++)
        write_sync_control(graph, document_u32(graph->document, indices + 4 * (first + i)));
    json_end_array(graph->json);
}

static void put_controllers(struct graph *graph, uint32_t first, uint32_t count)
{
    json_put_array(graph->json, "controllers");
    for (uint32_t i = 0; i < count && document_ok(graph->document); i++)
        asb_write_controller(graph, first + i);
    json_end_array(graph->json);
}

static void put_marking(struct graph *graph, uint32_t index)
{
    struct cursor in;
    json_key(graph->json, "marking");
    if (!asb_find_record(graph, ASB_MARKINGS, index, 4 * MARKING_STRINGS, &in))
        return;
    json_begin_line_array(graph->json);
    for (size_t i = 0; i < MARKING_STRINGS; i++)
        graph_write_string(graph, cursor_u32(&in));
    json_end_array(graph->json);
}

static void put_node(struct graph *graph, struct cursor in, const struct node_type *type)
{
    size_t sync_control_count = cursor_u8(&in);
    json_put_bool(graph->json, "no_state_transition", cursor_u8(&in) != 0);
    uint32_t tags = cursor_u32(&in);
    uint32_t body = cursor_u32(&in);
    uint16_t first_controller = cursor_u16(&in);
    uint16_t controller_count = cursor_u16(&in);
    uint16_t first_sync_index = cursor_u16(&in);
    uint16_t marking = cursor_u16(&in);
    asb_put_tags(graph, tags);
    if (marking != 0)
        put_marking(graph, marking - 1U);
    if (sync_control_count > 0)
        put_sync_controls(graph, first_sync_index, sync_control_count);
    if (controller_count > 0)
        put_controllers(graph, first_controller, controller_count);
    if (!type->has_no_body) {
        in = document_at(graph->document, body);
        asb_put_fields(graph, &in, type->fields);
        put_links(graph, &in, type);
    }
}

void asb_put_nodes(struct graph *graph, uint64_t offset)
{
    struct json *json = graph->json;
    json_put_object(json, "nodes");
    for (size_t i = 0; i < graph_node_count(graph) && document_ok(graph->document); i++) {
        struct cursor in = document_at(graph->document, offset + i * ASB_NODE_SIZE);
        unsigned number = cursor_u16(&in);
        json_key_text(json, key_set_at(&graph->node_keys, i));
        json_begin_object(json);
        bool is_known = number < COUNT_OF(types) && types[number].name;
        if (is_known)
            json_put_string(json, "type", types[number].name);
        struct json_mark mark = json_mark(json);
        if (is_known)
            put_node(graph, in, &types[number]);
        else
            cursor_fail(&in, "a node has the unknown type %u", number);
        document_recover(graph->document, &mark);
        json_end_object(json);
    }
    json_end_object(json);
}
