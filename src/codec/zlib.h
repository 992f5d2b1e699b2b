/* zlib streams (RFC 1950). */
#ifndef CODEC_ZLIB_H
#define CODEC_ZLIB_H

#include "stream/blocks.h"

/* For a codec's `decode`. */
bool zlib_decode_block(const struct block_job *job, struct error *error);

/* Whether `stored`, which may be cut short, gives at least `size` bytes. */
bool zlib_decode_start(struct bytes stored, uint8_t *out, size_t size);

#endif
