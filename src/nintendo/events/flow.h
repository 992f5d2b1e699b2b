/*
 * BFEVFL, which holds one flowchart or one timeline. It has the common Switch header, and that
 * header's pointers, names and dictionaries. This is what the two kinds share.
 */
#ifndef NINTENDO_EVENTS_FLOW_H
#define NINTENDO_EVENTS_FLOW_H

#include "format/document.h"

/* Starts zeroed but for `document` and `json`. */
struct flow {
    struct document *document;
    struct json *json;
    uint64_t actors;
    struct key_set actor_keys, entry_point_keys, event_keys;
};

/* Reports another flow, and the copies that updates have replaced it with. */
void flow_refer_to(const struct flow *flow, struct bytes name, const char *extension);

/* Each adds the keys of the one at `offset` to the open object. */
void flowchart_put(struct flow *flow, uint64_t offset);
void timeline_put(struct flow *flow, uint64_t offset);

/* Writes "actors", and makes their keys. The entry points must have theirs. */
void flow_put_actors(struct flow *flow, uint64_t offset, size_t count);

enum flow_call {
    FLOW_ACTION,
    FLOW_QUERY,
};

/* Writes "actor", and "action" or "query", from the two u16 at `offset`. */
void flow_put_call(const struct flow *flow, uint64_t offset, enum flow_call call);

/* Writes "params", unless the pointer at `offset` is null or there are none. */
void flow_put_parameters(const struct flow *flow, uint64_t offset);

/* Writes the variable of an entry point. */
void flow_write_variable(const struct flow *flow, uint64_t offset);

#endif
