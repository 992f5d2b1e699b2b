/* Wwise's Opus, in mono or stereo: bare packets, or a whole Ogg file. */
#ifndef WWISE_OPUS_SAMPLES_H
#define WWISE_OPUS_SAMPLES_H

#include "wwise/wem.h"

struct cache;

/* `file` is the whole sound. The result is interleaved 16-bit samples. */
struct stream *opus_samples_open(struct cache *cache, struct stream *file, const struct wem *wem,
                                 struct error *error);

#endif
