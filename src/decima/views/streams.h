/* The ranges of stream files that objects point to. */
#ifndef DECIMA_VIEWS_STREAMS_H
#define DECIMA_VIEWS_STREAMS_H

#include "decima/fields/decoder.h"

/* Whether the object may point into a stream file. Reads no payload. */
bool streams_may_hold(const struct core *core, const struct object *object);

/* Reads a tail of known layout to get its first source, if any. Returns the tail's range. */
struct range streams_find_tail_source(struct decoder *decoder, const struct object *object,
                                      struct data_source *source);

/* NULL with no error if the file is missing, which is normal in a mod. */
struct stream *streams_open_source(const struct subject *subject, const struct data_source *source,
                                   struct error *error);

/* KEY.stream */
struct stream *streams_open_object(const struct subject *subject, struct error *error);

#endif
