/* A BWAV's sound as interleaved, little-endian 16-bit samples, decoded when read. */
#ifndef NINTENDO_MEDIA_SAMPLES_H
#define NINTENDO_MEDIA_SAMPLES_H

#include "nintendo/media/bwav.h"
#include "stream/blocks.h"

struct stream *samples_open(struct cache *cache, struct stream *content, const struct bwav *sound,
                            struct error *error);

#endif
