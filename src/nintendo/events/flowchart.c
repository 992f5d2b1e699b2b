/*
 * A flowchart. Events and entry points are u16 indices, with 0xFFFF for none.
 *
 *     flowchart    "EVFL", at 10 u16 counts of actors, actions, queries, events and entry
 *                  points, at 20 name, pointers to actors and events, dictionary and pointer
 *                  of entry points
 *     entry point  pointer, dictionary and pointer of variables, 4 bytes, u16 first event
 *     event        name, u8 kind, u8 0, u16 next event or count, u16 actor or joining event,
 *                  u16 action or query, pointer to parameters or branches, then a pointer to
 *                  cases or the names of a flowchart and its entry point
 *     case         u32 result of the query, u16 event, u16 0
 */
#include "base/memory.h"
#include "format/document_errors.h"
#include "nintendo/events/flow.h"
#include "nintendo/switch_header.h"

enum event_kind {
    EVENT_ACTION,
    EVENT_SWITCH,
    EVENT_FORK,
    EVENT_JOIN,
    EVENT_SUB_FLOW,
};

enum {
    ACTOR_COUNT = 0x10,
    EVENT_COUNT = 0x16,
    NAME = 0x20,
    ACTORS = 0x28,
    EVENTS = 0x30,
    ENTRY_POINT_NAMES = 0x38,
    ENTRY_POINTS = 0x40,

    ENTRY_POINT_SIZE = 0x20,
    VARIABLE_NAMES = 0x08,
    VARIABLES = 0x10,
    FIRST_EVENT = 0x1C,
    VARIABLE_SIZE = 16,

    EVENT_SIZE = 0x28,
    KIND = 0x08,
    NEXT_OR_COUNT = 0x0A,
    CALL_OR_JOIN = 0x0C,
    PARAMETERS_OR_BRANCHES = 0x10,
    CASES_OR_FLOWCHART = 0x18,
    SUB_FLOW_ENTRY_POINT = 0x20,
    CASE_SIZE = 8,
    NO_EVENT = UINT16_MAX,
};

static void write_link(const struct flow *flow, uint64_t offset)
{
    uint16_t event = document_u16(flow->document, offset);
    if (event == NO_EVENT)
        json_null(flow->json);
    else
        key_set_write_reference(&flow->event_keys, flow->json, event);
}

static void put_link(const struct flow *flow, const char *key, uint64_t offset)
{
    json_key(flow->json, key);
    write_link(flow, offset);
}

static void put_cases(const struct flow *flow, uint64_t event)
{
    struct document *document = flow->document;
    size_t count = document_u16(document, event + NEXT_OR_COUNT);
    uint64_t at = document_u64(document, event + CASES_OR_FLOWCHART);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(flow->json, "cases");
    for (size_t i = 0; i < count && document_ok(document); i++, at += CASE_SIZE) {
        key_set_write_number(&keys, flow->json, document_u32(document, at));
        write_link(flow, at + 4);
    }
    json_end_object(flow->json);
}

static void put_fork(const struct flow *flow, uint64_t event)
{
    size_t count = document_u16(flow->document, event + NEXT_OR_COUNT);
    uint64_t branches = document_u64(flow->document, event + PARAMETERS_OR_BRANCHES);
    json_put_line_array(flow->json, "branches");
    for (size_t i = 0; i < count && document_ok(flow->document); i++)
        write_link(flow, branches + 2 * i);
    json_end_array(flow->json);
    put_link(flow, "join", event + CALL_OR_JOIN);
}

static void put_sub_flow(const struct flow *flow, uint64_t event)
{
    struct bytes flowchart = switch_name(flow->document, event + CASES_OR_FLOWCHART);
    json_put_text(flow->json, "flowchart", flowchart);
    json_put_text(flow->json, "entry_point",
                  switch_name(flow->document, event + SUB_FLOW_ENTRY_POINT));
    flow_refer_to(flow, flowchart, ".bfevfl");
}

static void write_event(const struct flow *flow, uint64_t event)
{
    static const char *const kinds[] = {"action", "switch", "fork", "join", "sub_flow"};
    unsigned kind = document_u8(flow->document, event + KIND);
    json_begin_object(flow->json);
    json_put_enum(flow->json, "type", kinds, COUNT_OF(kinds), kind);
    if (kind == EVENT_ACTION || kind == EVENT_SWITCH)
        flow_put_call(flow, event + CALL_OR_JOIN, kind == EVENT_ACTION ? FLOW_ACTION : FLOW_QUERY);
    else if (kind == EVENT_SUB_FLOW)
        put_sub_flow(flow, event);
    if (kind == EVENT_ACTION || kind == EVENT_SWITCH || kind == EVENT_SUB_FLOW)
        flow_put_parameters(flow, event + PARAMETERS_OR_BRANCHES);
    if (kind == EVENT_SWITCH)
        put_cases(flow, event);
    else if (kind == EVENT_FORK)
        put_fork(flow, event);
    else if (kind < COUNT_OF(kinds))
        put_link(flow, "next", event + NEXT_OR_COUNT);
    else
        format_error(flow->document->error, event + KIND, "an event has the unknown kind %u", kind);
    json_end_object(flow->json);
}

static void write_entry_point(const struct flow *flow, uint64_t entry_point)
{
    struct document *document = flow->document;
    struct switch_dictionary names = switch_dictionary(document, entry_point + VARIABLE_NAMES);
    uint64_t variables = document_u64(document, entry_point + VARIABLES);
    json_begin_line_object(flow->json);
    put_link(flow, "start", entry_point + FIRST_EVENT);
    if (names.count > 0) {
        SCOPED(key_set_free) struct key_set keys = {0};
        json_put_object(flow->json, "variables");
        for (size_t i = 0; i < names.count && document_ok(document); i++) {
            key_set_write(&keys, flow->json,
                          switch_name(document, switch_dictionary_name(names, i)));
            flow_write_variable(flow, variables + i * VARIABLE_SIZE);
        }
        json_end_object(flow->json);
    }
    json_end_object(flow->json);
}

static void put_records(const struct flow *flow, const char *key, const struct key_set *keys,
                        uint64_t offset, size_t size,
                        void (*write)(const struct flow *flow, uint64_t record))
{
    json_put_object(flow->json, key);
    for (size_t i = 0; i < keys->keys.count && document_ok(flow->document); i++) {
        json_key_text(flow->json, key_set_at(keys, i));
        struct json_mark mark = json_mark(flow->json);
        write(flow, offset + i * size);
        document_recover_value(flow->document, &mark);
    }
    json_end_object(flow->json);
}

void flowchart_put(struct flow *flow, uint64_t offset)
{
    struct document *document = flow->document;
    document_expect(document, offset, "EVFL", "the flowchart");
    uint64_t events = document_u64(document, offset + EVENTS);
    size_t count = document_count(document, events, document_u16(document, offset + EVENT_COUNT),
                                  EVENT_SIZE, "events");
    for (size_t i = 0; i < count && document_ok(document); i++)
        document_claim_key(document, &flow->event_keys,
                           switch_name(document, events + i * EVENT_SIZE));
    struct switch_dictionary names = switch_dictionary(document, offset + ENTRY_POINT_NAMES);
    for (size_t i = 0; i < names.count && document_ok(document); i++)
        document_claim_key(document, &flow->entry_point_keys,
                           switch_name(document, switch_dictionary_name(names, i)));

    json_put_text(flow->json, "name", switch_name(document, offset + NAME));
    flow_put_actors(flow, document_u64(document, offset + ACTORS),
                    document_u16(document, offset + ACTOR_COUNT));
    put_records(flow, "entry_points", &flow->entry_point_keys,
                document_u64(document, offset + ENTRY_POINTS), ENTRY_POINT_SIZE, write_entry_point);
    put_records(flow, "events", &flow->event_keys, events, EVENT_SIZE, write_event);
}
