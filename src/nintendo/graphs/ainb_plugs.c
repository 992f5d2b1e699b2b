/*
 * The links of an AINB node: a u8 count and a u8 first position for each class, then the u32
 * offset of each plug.
 *
 *     plug        s32 node, then a name or the index of a transition. A selector's child goes on
 *                 with a case, and a float selector's with two, the ends of a range
 *     case        u32 that with bit 31 indexes the blackboard, the value
 *     transition  u32 with its type in the low byte; for the end of a state, a command's name
 */
#include "base/memory.h"
#include "nintendo/graphs/ainb.h"
#include "nintendo/graphs/blackboard.h"

enum {
    CLASS_COUNT = 10,
    CLASS_CHILD = 2,
    CLASS_TRANSITION = 3,
    NODE_INT_SELECTOR = 1,
    NODE_FLOAT_SELECTOR = 4,
    NODE_STRING_SELECTOR = 5,
    NODE_RANDOM_SELECTOR = 6,
    TRANSITION_STATE_END = 0,
};

struct case_keys {
    const char *value, *index, *name, *default_value;
};

static const struct case_keys case_keys = {"case", "blackboard", "blackboard_name", "case_default"};

#define CASE_KEYS(key) \
    (&(const struct case_keys){key, key "_blackboard", key "_blackboard_name", key "_default"})

static void put_case(struct ainb *ainb, struct cursor *in, enum value_kind kind,
                     const struct case_keys *keys)
{
    struct graph *graph = &ainb->graph;
    uint32_t reference = cursor_u32(in);
    if (reference >> 31) {
        ainb_put_index(ainb, keys->index, reference & UINT16_MAX);
        json_key(graph->json, keys->name);
        blackboard_write_name(graph, kind, reference & UINT16_MAX);
    }
    json_key(graph->json, reference >> 31 ? keys->default_value : keys->value);
    graph_write_value(graph, in, kind);
}

struct owner {
    unsigned type;
    struct bytes name;
};

static bool has_int_cases_only(struct owner owner)
{
    return bytes_equal(owner.name, bytes_of_string("SelectorBSABrainVerbUpdater")) ||
           bytes_equal(owner.name, bytes_of_string("SelectorBSAFormChangeUpdater"));
}

static void put_choice(struct ainb *ainb, struct cursor *in, struct owner owner, bool is_last)
{
    bool has_default = owner.type == NODE_INT_SELECTOR || owner.type == NODE_FLOAT_SELECTOR ||
                       owner.type == NODE_STRING_SELECTOR;
    if (has_default && is_last) {
        json_put_bool(ainb->graph.json, "default", true);
    } else if (owner.type == NODE_FLOAT_SELECTOR) {
        put_case(ainb, in, KIND_FLOAT, CASE_KEYS("minimum"));
        put_case(ainb, in, KIND_FLOAT, CASE_KEYS("maximum"));
    } else if (owner.type == NODE_RANDOM_SELECTOR) {
        put_case(ainb, in, KIND_FLOAT, CASE_KEYS("weight"));
    } else if (owner.type == NODE_STRING_SELECTOR) {
        put_case(ainb, in, KIND_STRING, &case_keys);
    } else if (owner.type == NODE_INT_SELECTOR || has_int_cases_only(owner)) {
        put_case(ainb, in, KIND_INT, &case_keys);
    }
}

/* The list of their offsets has no count. It ends where the first of them starts. */
static void put_transition(struct ainb *ainb, uint32_t index)
{
    static const char *const types[] = {"state_end", "generic"};
    struct graph *graph = &ainb->graph;
    struct document *document = graph->document;
    uint64_t list = document_u32(document, AINB_TRANSITIONS);
    uint64_t slot = list + 4 * (uint64_t)index;
    uint64_t end = list == 0 ? 0 : document_u32(document, list);
    if (slot >= end || end > document->file.size) {
        json_put_number(graph->json, "transition", index);
        return;
    }
    struct cursor in = document_at(document, document_u32(document, slot));
    uint32_t word = cursor_u32(&in);
    ainb_put_index(ainb, "transition", index);
    json_put_enum(graph->json, "transition_type", types, COUNT_OF(types), word & UINT8_MAX);
    if ((word & UINT8_MAX) == TRANSITION_STATE_END)
        graph_put_string(graph, "command", &in);
    json_put_bool(graph->json, "after_calculation", word >> 31);
}

static void write_plugs(struct ainb *ainb, uint64_t pointers, size_t count, unsigned plug_class,
                        struct owner owner)
{
    struct graph *graph = &ainb->graph;
    const struct document *document = graph->document;
    json_begin_array(graph->json);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct cursor in = document_at(document, document_u32(document, pointers + 4 * i));
        json_begin_line_object(graph->json);
        ainb_put_node(ainb, cursor_signed(&in, 4));
        if (plug_class == CLASS_TRANSITION)
            put_transition(ainb, cursor_u32(&in));
        else
            graph_put_string(graph, "name", &in);
        if (plug_class == CLASS_CHILD)
            put_choice(ainb, &in, owner, i + 1 == count);
        json_end_object(graph->json);
    }
    json_end_array(graph->json);
}

void ainb_put_plugs(struct ainb *ainb, uint64_t runs, unsigned node_type, struct bytes node_name)
{
    struct json *json = ainb->graph.json;
    struct cursor in = document_at(ainb->graph.document, runs);
    json_put_object(json, "plugs");
    for (unsigned plug_class = 0; plug_class < CLASS_COUNT; plug_class++) {
        size_t count = cursor_u8(&in);
        uint64_t first = cursor_u8(&in);
        if (count == 0)
            continue;
        json_key(json, (const char[]){(char)('0' + plug_class), '\0'});
        write_plugs(ainb, runs + 2 * CLASS_COUNT + 4 * first, count, plug_class,
                    (struct owner){node_type, node_name});
    }
    json_end_object(json);
}
