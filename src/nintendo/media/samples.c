/*
 * A sample depends on all before it, so the decoders' states are saved where each block ends. A
 * read then costs only the blocks up to it that were never decoded, and eviction costs one block.
 */
#include "nintendo/media/samples.h"

#include <pthread.h>

#include "base/memory.h"
#include "nintendo/media/channel_decoder.h"

enum {
    BLOCK_SAMPLES = ADPCM_FRAME_SAMPLES << 14, /* about five seconds */
};

struct sound_decoder {
    struct stream *content;
    struct bwav sound;
    size_t block_count;

    pthread_mutex_t lock;
    uint8_t *saved_states; /* each channel's at the end of each block; made on the first read */
    size_t saved_count;    /* the blocks for which those are set */
};

static size_t size_of_states(const struct bwav *sound, size_t block_count)
{
    return block_count * sound->channel_count * channel_decoder_size(sound->codec);
}

static size_t samples_in_block(const struct bwav *sound, size_t block)
{
    return MIN(sound->sample_count - block * BLOCK_SAMPLES, BLOCK_SAMPLES);
}

static struct channel_decoder *state_after(const struct sound_decoder *self, size_t block,
                                           unsigned channel)
{
    return (struct channel_decoder *)(self->saved_states + size_of_states(&self->sound, block) +
                                      channel * channel_decoder_size(self->sound.codec));
}

/* Works on a copy, so that a failure spoils no saved state. */
static bool decode_channel(struct sound_decoder *self, size_t block, unsigned channel,
                           int16_t *samples, struct error *error)
{
    size_t size = channel_decoder_size(self->sound.codec);
    SCOPED_FREE struct channel_decoder *decoder = memory_new(size);
    if (!decoder)
        return error_no_memory(error);
    if (block > 0)
        memcpy(decoder, state_after(self, block - 1, channel), size);
    bool is_decoded = (block > 0 || channel_decoder_start(decoder, &self->sound, channel, error)) &&
                      channel_decoder_run(decoder, self->content, samples,
                                          samples_in_block(&self->sound, block), error);
    if (is_decoded)
        memcpy(state_after(self, block, channel), decoder, size);
    return is_decoded;
}

/* `out` is NULL if the block is decoded only for its final state. */
static bool decode_channels(struct sound_decoder *self, size_t block, uint8_t *out,
                            struct error *error)
{
    size_t count = samples_in_block(&self->sound, block);
    unsigned channel_count = self->sound.channel_count;
    SCOPED_FREE int16_t *samples = memory_new(count * sizeof *samples);
    if (!samples)
        return error_no_memory(error);
    unsigned channel = 0;
    for (; channel < channel_count && decode_channel(self, block, channel, samples, error);
         channel++) {
        for (size_t i = 0; out && i < count; i++)
            store_u16(out + (i * channel_count + channel) * sizeof *samples, (uint16_t)samples[i],
                      ORDER_LITTLE);
    }
    if (channel < channel_count)
        return false;
    self->saved_count = MAX(self->saved_count, block + 1);
    return true;
}

static bool decode_up_to(struct sound_decoder *self, const struct block_job *job,
                         struct error *error)
{
    if (!self->saved_states)
        self->saved_states = memory_new(size_of_states(&self->sound, self->block_count));
    if (!self->saved_states)
        return error_no_memory(error);
    while (self->saved_count < job->index) {
        if (!decode_channels(self, self->saved_count, NULL, error))
            return false;
    }
    return decode_channels(self, job->index, job->out, error);
}

static bool decode_block(const struct block_job *job, struct error *error)
{
    struct sound_decoder *self = job->state;
    pthread_mutex_lock(&self->lock);
    bool is_decoded = decode_up_to(self, job, error);
    pthread_mutex_unlock(&self->lock);
    return is_decoded;
}

static void free_decoder(void *state)
{
    SCOPED_FREE struct sound_decoder *self = state;
    pthread_mutex_destroy(&self->lock);
    stream_release(self->content);
    free(self->saved_states);
}

struct stream *samples_open(struct cache *cache, struct stream *content, const struct bwav *sound,
                            struct error *error)
{
    static const struct block_codec codec = {.decode = decode_block, .free_state = free_decoder};
    size_t count = (size_t)(((uint64_t)sound->sample_count + BLOCK_SAMPLES - 1) / BLOCK_SAMPLES);
    struct block_table table = {.count = count, .codec = &codec};
    table.state_size = sizeof(struct sound_decoder);
    if (!block_table_allocate(&table, error))
        return NULL;
    *(struct sound_decoder *)table.state =
        (struct sound_decoder){stream_retain(content), *sound, count, PTHREAD_MUTEX_INITIALIZER};
    table.state_size += size_of_states(sound, count) + content->footprint;
    for (size_t i = 0; i < count; i++)
        table.blocks[i].size =
            (uint32_t)(samples_in_block(sound, i) * sound->channel_count * sizeof(int16_t));
    return block_stream_new(cache, &table, error);
}
