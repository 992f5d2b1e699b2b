/* The views that an object of any class may have, for use in lists of views. */
#ifndef DECIMA_VIEWS_OBJECT_H
#define DECIMA_VIEWS_OBJECT_H

#include "decima/views/streams.h"

struct range object_payload(const struct subject *subject);
bool object_write(const struct subject *subject, struct json *json, struct error *error);
bool object_list_references(const struct subject *subject, struct reference_sink *sink,
                            struct error *error);

/* clang-format off */
#define PAYLOAD_VIEW {".bin", LIST_RAW, .range = object_payload}
#define JSON_VIEW {".json", LIST_JSON, .json = object_write, \
                   .role = VIEW_IS_OBJECT, .references = object_list_references}
#define STREAM_VIEW {".stream", LIST_RAW, .open = streams_open_object}
/* clang-format on */

#endif
