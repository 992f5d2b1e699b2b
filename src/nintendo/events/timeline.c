/*
 * A timeline. Its triggers only repeat the starts and ends of its clips, and are not shown.
 *
 *     timeline  "TLIN", at 10 f32 duration, u16 counts of actors, actions, clips, one-shots,
 *               sub-timelines and cuts, name, pointers to actors, clips, one-shots, triggers,
 *               the names of sub-timelines, cuts and parameters
 *     clip      f32 start, f32 duration, u16 actor, u16 action, u8 slot, at 10 parameters
 *     one-shot  f32 time, u16 actor, u16 action, at 10 parameters
 *     cut       f32 start, u32, name, parameters
 */
#include "base/memory.h"
#include "nintendo/events/flow.h"
#include "nintendo/switch_header.h"
#include "text/text.h"

enum {
    DURATION = 0x10,
    ACTOR_COUNT = 0x14,
    SUB_TIMELINE_COUNT = 0x1C,
    NAME = 0x20,
    ACTORS = 0x28,
    SUB_TIMELINES = 0x48,
    PARAMETERS = 0x58,

    RECORD_SIZE = 24,
    RECORD_PARAMETERS = 0x10,
};

static void put_clip(const struct flow *flow, uint64_t clip)
{
    json_put_float(flow->json, "start", document_f32(flow->document, clip));
    json_put_float(flow->json, "duration", document_f32(flow->document, clip + 4));
    flow_put_call(flow, clip + 8, FLOW_ACTION);
    json_put_number(flow->json, "slot", document_u8(flow->document, clip + 12));
}

static void put_one_shot(const struct flow *flow, uint64_t one_shot)
{
    json_put_float(flow->json, "time", document_f32(flow->document, one_shot));
    flow_put_call(flow, one_shot + 4, FLOW_ACTION);
}

static void put_cut(const struct flow *flow, uint64_t cut)
{
    json_put_float(flow->json, "start", document_f32(flow->document, cut));
    json_put_number(flow->json, "unknown", document_u32(flow->document, cut + 4));
    json_put_text(flow->json, "name", switch_name(flow->document, cut + 8));
}

static const struct list {
    const char *key;
    uint8_t count_offset, pointer_offset;
    void (*put)(const struct flow *flow, uint64_t record);
} lists[] = {
    {"clips", 0x18, 0x30, put_clip},
    {"oneshots", 0x1A, 0x38, put_one_shot},
    {"cuts", 0x1E, 0x50, put_cut},
};

static void put_list(const struct flow *flow, const struct list *list, uint64_t timeline)
{
    size_t count = document_u16(flow->document, timeline + list->count_offset);
    uint64_t record = document_u64(flow->document, timeline + list->pointer_offset);
    json_put_array(flow->json, list->key);
    for (size_t i = 0; i < count && document_ok(flow->document); i++, record += RECORD_SIZE) {
        json_begin_object(flow->json);
        list->put(flow, record);
        flow_put_parameters(flow, record + RECORD_PARAMETERS);
        json_end_object(flow->json);
    }
    json_end_array(flow->json);
}

static void put_sub_timelines(const struct flow *flow, uint64_t timeline)
{
    struct document *document = flow->document;
    size_t count = document_u16(document, timeline + SUB_TIMELINE_COUNT);
    uint64_t names = document_u64(document, timeline + SUB_TIMELINES);
    bool is_bfevtm = text_ends_with_nocase(document->subject->name, ".bfevtm");
    json_put_array(flow->json, "subtimelines");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct bytes name = switch_name(document, names + 8 * i);
        json_text(flow->json, name);
        flow_refer_to(flow, name, is_bfevtm ? ".bfevtm" : ".bfevfl");
    }
    json_end_array(flow->json);
}

void timeline_put(struct flow *flow, uint64_t offset)
{
    struct document *document = flow->document;
    document_expect(document, offset, "TLIN", "the timeline");
    json_put_text(flow->json, "name", switch_name(document, offset + NAME));
    json_put_float(flow->json, "duration", document_f32(document, offset + DURATION));
    flow_put_actors(flow, document_u64(document, offset + ACTORS),
                    document_u16(document, offset + ACTOR_COUNT));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        put_list(flow, &lists[i], offset);
    put_sub_timelines(flow, offset);
    flow_put_parameters(flow, offset + PARAMETERS);
}
