/* Streams made of other streams or of memory. Each takes its own references; NULL is an error. */
#ifndef STREAM_COMPOSE_H
#define STREAM_COMPOSE_H

#include "stream/stream.h"

struct stream *stream_slice(struct stream *whole, uint64_t offset, uint64_t size,
                            struct error *error);
/* The parts, one after another. */
struct stream *stream_join(struct stream *const *parts, size_t count, struct error *error);
struct stream *stream_copy_of(struct bytes bytes, struct error *error);

#endif
