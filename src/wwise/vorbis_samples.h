/* Wwise's Vorbis as samples. */
#ifndef WWISE_VORBIS_SAMPLES_H
#define WWISE_VORBIS_SAMPLES_H

#include "wwise/wem.h"

struct cache;

/* `file` is the whole sound. The result is interleaved 16-bit samples. */
struct stream *vorbis_samples_open(struct cache *cache, struct stream *file, const struct wem *wem,
                                   struct error *error);

#endif
