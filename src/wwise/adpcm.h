/* Wwise's two kinds of ADPCM. A block holds a piece for each channel, and needs no other block. */
#ifndef WWISE_ADPCM_H
#define WWISE_ADPCM_H

#include "wwise/wem.h"

struct cache;

/* Whether their size is one that the codec uses. The other functions need that. */
bool adpcm_has_known_blocks(const struct wem *wem);

uint32_t adpcm_block_frames(const struct wem *wem);

/* `data` is that chunk. The result is interleaved 16-bit samples. */
struct stream *adpcm_open(struct cache *cache, struct stream *data, const struct wem *wem,
                          struct error *error);

#endif
