/* The views that objects of any class may have, for the lists that add to them. */
#ifndef DECIMA_VIEWS_OBJECT_H
#define DECIMA_VIEWS_OBJECT_H

#include "decima/views/streams.h"

struct range payload_of(const struct subject *subject);
bool write_object(const struct subject *subject, struct json *json, struct error *error);

/* clang-format off */
#define PAYLOAD_VIEW {.suffix = ".bin", .listing = LIST_RAW, .range = payload_of}
#define JSON_VIEW {.suffix = ".json", .listing = LIST_JSON, .json = write_object}
#define STREAM_VIEW {.suffix = ".stream", .listing = LIST_RAW, .open = open_object_stream}
/* clang-format on */

#endif
