/* Wwise's two kinds of ADPCM. A block holds a piece for each channel, and needs no other block. */
#ifndef WWISE_ADPCM_H
#define WWISE_ADPCM_H

#include "wwise/wem.h"

struct cache;

/* 0 if the blocks have no size that the codec uses. */
uint32_t adpcm_block_frames(const struct wem *wem);

/* `data` is that chunk. The result is interleaved 16-bit samples. */
struct stream *adpcm_open(struct cache *cache, struct stream *data, const struct wem *wem,
                          struct error *error);

#endif
