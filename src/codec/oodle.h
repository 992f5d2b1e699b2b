/*
 * A decoder for Oodle streams: Kraken, Mermaid, Selkie, Leviathan and LZB16.
 *
 * No input makes it read or write outside its buffers, and its time is linear in the sizes of its
 * input and output. The format has no checksum in practice, so damage that breaks none of its rules
 * gives wrong bytes unnoticed. Safe from any thread.
 */
#ifndef CODEC_OODLE_H
#define CODEC_OODLE_H

#include "base/bytes.h"
#include "base/error.h"

enum {
    OODLE_OUTPUT_SLACK = 64, /* bytes after the output that may be overwritten */
};

/*
 * Decodes `stream` to exactly `size` bytes, at most MAX_BLOCK_SIZE. Bytes after its last block are
 * ignored. An error's offset is that of the failing block or segment in `stream`.
 */
bool oodle_decode(struct bytes stream, uint8_t *out, size_t size, struct error *error);

/* Whether `stream` is one block that holds its `size` bytes as they are. */
bool oodle_is_stored(struct bytes stream, size_t size);

/* oodle_decode without AVX2, whatever the processor has. */
bool oodle_decode_portable(struct bytes stream, uint8_t *out, size_t size, struct error *error);

#endif
