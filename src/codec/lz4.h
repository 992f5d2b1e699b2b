/* Raw LZ4 blocks: no frame, no size prefix, no history shared between blocks. */
#ifndef CODEC_LZ4_H
#define CODEC_LZ4_H

#include "stream/blocks.h"

/* Needs no state. */
extern const struct block_codec lz4_codec;

/* Whether all of `stored` decodes to exactly `size` bytes. */
bool lz4_decode(struct bytes stored, uint8_t *out, size_t size);

/* Whether `stored`, which may be only the start of a block, gives at least `size` bytes. */
bool lz4_decode_start(struct bytes stored, uint8_t *out, size_t size);

/* Whether any block of `stored_size` bytes could; check this before trusting a declared size. */
bool lz4_can_expand_to(uint64_t stored_size, uint64_t size);

#endif
