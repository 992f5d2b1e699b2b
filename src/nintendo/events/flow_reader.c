/*
 * After the common Switch header of a BFEVFL:
 *
 *     20  u16 count of flowcharts, u16 of timelines; one is 1 and the other 0
 *     28  pointer to a pointer to the flowchart
 *     38  the same for the timeline
 */
#include <stdio.h>

#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/events/flow.h"
#include "nintendo/header.h"
#include "nintendo/references.h"
#include "nintendo/switch_header.h"

#define FOLDER "EventFlow/"

enum {
    FLOWCHART_COUNT = 0x20,
    TIMELINE_COUNT = 0x22,
    FLOWCHARTS = 0x28,
    TIMELINES = 0x38,
};

static void flow_free(struct flow *flow)
{
    key_set_free(&flow->actor_keys);
    key_set_free(&flow->entry_point_keys);
    key_set_free(&flow->event_keys);
}

/* Tears of the Kingdom adds its version to the name, as in Npc.110.bfevfl. */
void flow_refer_to(const struct flow *flow, struct bytes name, const char *extension)
{
    static const unsigned updates[] = {110, 111, 112, 120, 121, 140, 141, 142, 143};
    refer_to_file(flow->document, FOLDER, name, extension, REFERENCE_BY_PATH);
    for (size_t i = 0; flow->document->sink && i < COUNT_OF(updates); i++) {
        char ending[NAME_SIZE];
        snprintf(ending, sizeof ending, ".%u%s", updates[i], extension);
        refer_to_file(flow->document, FOLDER, name, ending, REFERENCE_BY_GUESS);
    }
}

static void put_one(struct document *document, const char *key, uint64_t pointer,
                    void (*put)(struct flow *flow, uint64_t offset))
{
    SCOPED(flow_free) struct flow flow = {document, document->json};
    json_put_object(flow.json, key);
    put(&flow, document_u64(document, document_u64(document, pointer)));
    json_end_object(flow.json);
}

static void put_body(struct document *document)
{
    uint16_t flowcharts = document_u16(document, FLOWCHART_COUNT);
    uint16_t timelines = document_u16(document, TIMELINE_COUNT);
    if (flowcharts > 1 || timelines > 1) {
        format_error(document->error, FLOWCHART_COUNT, "it has several flowcharts or timelines");
        return;
    }
    if (flowcharts == 1)
        put_one(document, "flowchart", FLOWCHARTS, flowchart_put);
    if (timelines == 1)
        put_one(document, "timeline", TIMELINES, timeline_put);
    switch_document_check_size(document);
}

static const struct header header = {
    .format = "BFEVFL",
    .mark_offset = SWITCH_MARK_OFFSET,
    .fields = RECORD_FIELDS({"flowchart_count", FLOWCHART_COUNT, &record_u16},
                            {"timeline_count", TIMELINE_COUNT, &record_u16}),
    .put_version = switch_document_put_version,
    .put_more = switch_document_put_name,
    .put_body = put_body,
};

static void write_flow(struct document *document)
{
    header_write(document, &header);
}

const struct reader bfevfl_reader = {
    .name = "BFEVFL",
    .extensions = EXTENSIONS(".bfevfl", ".bfevtm"),
    .magic = "BFEVFL",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_flow}),
    .document_references = document_list_references,
};
