#include "media/resumable.h"

#include <pthread.h>

#include "base/memory.h"
#include "stream/blocks.h"

struct checkpoints {
    struct resumable codec;
    pthread_mutex_t lock;
    void **states; /* at the end of each block that has been decoded */
    size_t count, capacity;
    max_align_t sound[];
};

static size_t frames_in_block(const struct resumable *codec, size_t block)
{
    return MIN(codec->frame_count - block * codec->block_frames, codec->block_frames);
}

/* Works on a copy, so that a failure spoils no saved state. */
static bool run(struct checkpoints *self, size_t block, uint8_t *out, struct error *error)
{
    const struct resumable *codec = &self->codec;
    void *state = memory_new(codec->state_size);
    if (!state || !ARRAY_RESERVE(self->states, self->capacity, block + 1)) {
        free(state);
        return error_no_memory(error);
    }
    if (block > 0)
        memcpy(state, self->states[block - 1], codec->state_size);
    struct resumable_job job = {
        codec->content, self->sound, state, block == 0, frames_in_block(codec, block), out};
    bool is_decoded = codec->decode(&job, error);
    if (is_decoded && block == self->count)
        self->states[self->count++] = state;
    else
        free(state);
    return is_decoded;
}

static bool catch_up(struct checkpoints *self, size_t block, struct error *error)
{
    if (self->count >= block)
        return true;
    SCOPED_FREE uint8_t *unused =
        memory_zeroed_or_error(self->codec.block_frames, self->codec.frame_size, error);
    while (unused && self->count < block && run(self, self->count, unused, error)) {
    }
    return self->count >= block;
}

static bool decode_block(const struct block_job *job, struct error *error)
{
    struct checkpoints *self = job->state;
    pthread_mutex_lock(&self->lock);
    bool is_decoded = catch_up(self, job->index, error) && run(self, job->index, job->out, error);
    pthread_mutex_unlock(&self->lock);
    return is_decoded;
}

static void free_checkpoints(void *state)
{
    SCOPED_FREE struct checkpoints *self = state;
    pthread_mutex_destroy(&self->lock);
    stream_release(self->codec.content);
    for (size_t i = 0; i < self->count; i++)
        free(self->states[i]);
    free(self->states);
}

struct stream *resumable_open(struct cache *cache, const struct resumable *codec,
                              struct error *error)
{
    static const struct block_codec blocks = {.decode = decode_block,
                                              .free_state = free_checkpoints};
    uint64_t count = ((uint64_t)codec->frame_count + codec->block_frames - 1) / codec->block_frames;
    struct block_table table = {.count = (size_t)count, .codec = &blocks};
    table.state_size = sizeof(struct checkpoints) + codec->sound.size;
    if (!block_table_allocate(&table, error))
        return NULL;
    struct checkpoints *self = table.state;
    *self = (struct checkpoints){*codec, PTHREAD_MUTEX_INITIALIZER};
    memcpy(self->sound, codec->sound.data, codec->sound.size);
    table.state_size += table.count * codec->state_size + stream_retain(codec->content)->footprint;
    for (size_t i = 0; i < table.count; i++)
        table.blocks[i].size = (uint32_t)(frames_in_block(codec, i) * codec->frame_size);
    return block_stream_new(cache, &table, error);
}
