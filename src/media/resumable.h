/*
 * Samples of a codec in which each depends on all before it. The decoder's state is saved where
 * each block ends, so a read costs only the blocks up to it that were never decoded, and eviction
 * costs one block.
 */
#ifndef MEDIA_RESUMABLE_H
#define MEDIA_RESUMABLE_H

#include "stream/stream.h"

struct cache;

struct resumable_job {
    struct stream *content;
    const void *sound;
    void *state; /* as the block before left it; undefined if `is_first` */
    bool is_first;
    size_t frame_count;
    uint8_t *out;
};

struct resumable {
    struct stream *content;
    struct bytes sound; /* the decoder's own description of it, which is copied */
    uint32_t frame_count, frame_size;
    uint32_t block_frames;
    size_t state_size; /* a state is copied, so it must hold no pointers into itself */
    bool (*decode)(const struct resumable_job *job, struct error *error);
};

struct stream *resumable_open(struct cache *cache, const struct resumable *codec,
                              struct error *error);

#endif
