/* Reading through the cache, so that the many small reads of one file cost few system calls. */
#ifndef STREAM_PAGED_H
#define STREAM_PAGED_H

#include "stream/stream.h"

struct cache;

/* Takes over `plain`, and gives it back as it is if it is cached already, or large. */
struct stream *stream_paged(struct cache *cache, struct stream *plain, struct error *error);

#endif
