/*
 * A stream that is a table of blocks, each decoded by itself, on demand, through the cache. Every
 * compressed format is one of these, if only of a single block; so is a view made band by band.
 */
#ifndef STREAM_BLOCKS_H
#define STREAM_BLOCKS_H

#include "stream/stream.h"

struct cache;

enum {
    BLOCK_SLACK = 64, /* spare bytes after the output, for decoders that overshoot */
};

struct block {
    uint64_t offset;        /* in the decoded stream; block_stream_new fills it in */
    uint64_t stored_offset; /* in the source */
    uint32_t size;
    uint32_t stored_size;
};

struct block_job {
    void *state;
    size_t index;
    const struct block *block;
    struct bytes stored;
    uint8_t *out; /* takes exactly block->size bytes */
};

struct block_codec {
    /* Called from any thread. */
    bool (*decode)(const struct block_job *job, struct error *error);
    /* Optional: the first `size` bytes. False if `stored`, which may be cut short, lacks them. */
    bool (*decode_start)(const struct block_job *job, size_t size);
    /* Optional: the same for stream_peek alone, where the format is too slow for small reads. */
    bool (*peek)(const struct block_job *job, size_t size);
    void (*free_state)(void *state); /* optional */
    bool only_copies;                /* so it is not counted as decompressing */
};

struct block_table {
    struct stream *source; /* NULL if the codec makes its blocks from `state` alone */
    struct block *blocks;  /* on the heap, in decoded order */
    size_t count;
    const struct block_codec *codec;
    void *state;
    size_t state_size; /* heap bytes that `state` holds */
};

/* Allocates `count` zeroed blocks and `state_size` zeroed bytes of state: both, or neither. */
bool block_table_allocate(struct block_table *table, struct error *error);

/* Takes over `blocks` and `state`, even when it fails, and takes a reference to `source`. */
struct stream *block_stream_new(struct cache *cache, const struct block_table *table,
                                struct error *error);

/* The same for all of `source` as one block that decodes to `size` bytes, within the limit. */
struct stream *block_stream_single(struct cache *cache, struct stream *source, uint64_t size,
                                   const struct block_codec *codec, void *state,
                                   struct error *error);

#endif
