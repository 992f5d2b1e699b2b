/*
 * The actors of a flowchart or a timeline:
 *
 *     name, sub-name, name of the argument that supplies it, pointers to its action names, its
 *     query names and its parameters, u16 count of actions, u16 of queries, u16 entry point of the
 *     argument, u8 clips that it can play at once
 */
#include "base/bounds.h"
#include "nintendo/events/flow.h"
#include "nintendo/references.h"
#include "nintendo/switch_header.h"

enum {
    ACTOR_SIZE = 0x38,
    SUB_NAME = 0x08,
    ARGUMENT = 0x10,
    CALL_NAMES = 0x18, /* for each flow_call */
    PARAMETERS = 0x28,
    CALL_COUNTS = 0x30, /* likewise */
    ARGUMENT_ENTRY_POINT = 0x34,
    CONCURRENT_CLIPS = 0x36,
};

static size_t call_count(const struct flow *flow, uint64_t actor, enum flow_call call)
{
    return document_u16(flow->document, actor + CALL_COUNTS + 2 * call);
}

static struct bytes call_name(const struct flow *flow, uint64_t actor, enum flow_call call,
                              size_t index)
{
    uint64_t names = document_u64(flow->document, actor + CALL_NAMES + 8 * call);
    return switch_name(flow->document, names + 8 * index);
}

static void put_calls(const struct flow *flow, const char *key, uint64_t actor, enum flow_call call)
{
    size_t count = call_count(flow, actor, call);
    json_put_array(flow->json, key);
    for (size_t i = 0; i < count && document_ok(flow->document); i++)
        json_text(flow->json, call_name(flow, actor, call, i));
    json_end_array(flow->json);
}

static void append_part(struct buffer *key, const char *before, struct bytes part,
                        const char *after)
{
    if (part.size == 0)
        return;
    buffer_append_string(key, before);
    buffer_append(key, part.data, part.size);
    buffer_append_string(key, after);
}

/* Its key is Name, Name[Sub], and for an argument Name@EntryPoint. */
static void put_actor(struct flow *flow, uint64_t actor)
{
    struct document *document = flow->document;
    struct json *json = flow->json;
    struct bytes name = switch_name(document, actor);
    struct bytes sub_name = switch_name(document, actor + SUB_NAME);
    struct bytes argument = switch_name(document, actor + ARGUMENT);
    uint16_t entry_point = document_u16(document, actor + ARGUMENT_ENTRY_POINT);
    char storage[KIB];
    SCOPED(buffer_free) struct buffer key = buffer_over(storage, sizeof storage, SIZE_MAX);
    append_part(&key, "", name, "");
    append_part(&key, "[", sub_name, "]");
    if (argument.size > 0)
        append_part(&key, "@", key_set_at(&flow->entry_point_keys, entry_point), "");
    key_set_write(&flow->actor_keys, json, buffer_bytes(&key));
    refer_to_text(document, name, false);

    json_begin_object(json);
    json_put_text(json, "name", name);
    if (sub_name.size > 0)
        json_put_text(json, "sub_name", sub_name);
    if (argument.size > 0) {
        json_put_text(json, "argument", argument);
        json_key(json, "argument_entry_point");
        if (entry_point == UINT16_MAX)
            json_null(json);
        else
            key_set_write_reference(&flow->entry_point_keys, json, entry_point);
    }
    put_calls(flow, "actions", actor, FLOW_ACTION);
    put_calls(flow, "queries", actor, FLOW_QUERY);
    json_put_number(json, "concurrent_clips", document_u8(document, actor + CONCURRENT_CLIPS));
    flow_put_parameters(flow, actor + PARAMETERS);
    json_end_object(json);
}

void flow_put_actors(struct flow *flow, uint64_t offset, size_t count)
{
    flow->actors = offset;
    count = document_count(flow->document, offset, count, ACTOR_SIZE, "actors");
    json_put_object(flow->json, "actors");
    for (size_t i = 0; i < count && document_ok(flow->document); i++)
        put_actor(flow, offset + i * ACTOR_SIZE);
    json_end_object(flow->json);
}

void flow_put_call(const struct flow *flow, uint64_t offset, enum flow_call call)
{
    size_t actor_index = document_u16(flow->document, offset);
    size_t index = document_u16(flow->document, offset + 2);
    uint64_t actor = flow->actors + actor_index * ACTOR_SIZE;
    json_key(flow->json, "actor");
    key_set_write_reference(&flow->actor_keys, flow->json, (int64_t)actor_index);
    json_key(flow->json, call == FLOW_ACTION ? "action" : "query");
    if (actor_index < flow->actor_keys.keys.count && index < call_count(flow, actor, call))
        json_text(flow->json, call_name(flow, actor, call, index));
    else
        json_number(flow->json, (int64_t)index);
}
