/*
 * A sample depends on all before it, so the decoders' states are saved where each block ends. A
 * read then costs only the blocks up to it that were never decoded, and eviction costs one block.
 */
#include "nintendo/media/samples.h"

#include <pthread.h>

#include "base/memory.h"
#include "nintendo/media/voice.h"

enum {
    BLOCK_SAMPLES = ADPCM_FRAME_SAMPLES << 14, /* about five seconds */
};

struct playback {
    struct stream *content;
    struct bwav sound;
    size_t block_count;

    pthread_mutex_t lock;
    uint8_t *voices;    /* each channel's at the end of each block; made on the first read */
    size_t ended_count; /* the blocks for which those are set */
};

static size_t size_of_voices(const struct bwav *sound, size_t block_count)
{
    return block_count * sound->channel_count * voice_size(sound->codec);
}

static size_t samples_in_block(const struct bwav *sound, size_t block)
{
    return MIN(sound->sample_count - block * BLOCK_SAMPLES, BLOCK_SAMPLES);
}

static struct voice *voice_after(const struct playback *self, size_t block, unsigned channel)
{
    return (struct voice *)(self->voices + size_of_voices(&self->sound, block) +
                            channel * voice_size(self->sound.codec));
}

/* Works on a copy, so that a failure spoils no saved state. */
static bool decode_channel(struct playback *self, size_t block, unsigned channel, int16_t *samples,
                           struct error *error)
{
    size_t size = voice_size(self->sound.codec);
    struct voice *voice = memory_new(size);
    if (!voice)
        return error_no_memory(error);
    if (block > 0)
        memcpy(voice, voice_after(self, block - 1, channel), size);
    bool is_decoded =
        (block > 0 || voice_start(voice, &self->sound, channel, error)) &&
        voice_decode(voice, self->content, samples, samples_in_block(&self->sound, block), error);
    if (is_decoded)
        memcpy(voice_after(self, block, channel), voice, size);
    free(voice);
    return is_decoded;
}

/* `out` is NULL for a block that is only on the way to another. */
static bool play_block(struct playback *self, size_t block, uint8_t *out, struct error *error)
{
    size_t count = samples_in_block(&self->sound, block);
    unsigned channel_count = self->sound.channel_count;
    int16_t *samples = memory_new(count * sizeof *samples);
    if (!samples)
        return error_no_memory(error);
    unsigned channel = 0;
    for (; channel < channel_count && decode_channel(self, block, channel, samples, error);
         channel++) {
        for (size_t i = 0; out && i < count; i++)
            store_u16(out + (i * channel_count + channel) * sizeof *samples, (uint16_t)samples[i],
                      ORDER_LITTLE);
    }
    free(samples);
    if (channel < channel_count)
        return false;
    self->ended_count = MAX(self->ended_count, block + 1);
    return true;
}

static bool play_up_to(struct playback *self, const struct block_job *job, struct error *error)
{
    if (!self->voices)
        self->voices = memory_new(size_of_voices(&self->sound, self->block_count));
    if (!self->voices)
        return error_no_memory(error);
    while (self->ended_count < job->index) {
        if (!play_block(self, self->ended_count, NULL, error))
            return false;
    }
    return play_block(self, job->index, job->out, error);
}

static bool decode_block(const struct block_job *job, struct error *error)
{
    struct playback *self = job->state;
    pthread_mutex_lock(&self->lock);
    bool is_decoded = play_up_to(self, job, error);
    pthread_mutex_unlock(&self->lock);
    return is_decoded;
}

static void free_playback(void *state)
{
    struct playback *self = state;
    pthread_mutex_destroy(&self->lock);
    stream_release(self->content);
    free(self->voices);
    free(self);
}

struct stream *samples_open(struct cache *cache, struct stream *content, const struct bwav *sound,
                            struct error *error)
{
    static const struct block_codec codec = {.decode = decode_block, .free_state = free_playback};
    size_t count = (size_t)(((uint64_t)sound->sample_count + BLOCK_SAMPLES - 1) / BLOCK_SAMPLES);
    struct playback *self = memory_new(sizeof *self);
    struct block *blocks = memory_zeroed(count, sizeof *blocks);
    if (!self || !blocks) {
        free(self);
        free(blocks);
        error_no_memory(error);
        return NULL;
    }
    *self = (struct playback){stream_retain(content), *sound, count, PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++)
        blocks[i].size =
            (uint32_t)(samples_in_block(sound, i) * sound->channel_count * sizeof(int16_t));
    struct block_table table = {
        .blocks = blocks,
        .count = count,
        .codec = &codec,
        .state = self,
        .state_size = sizeof *self + size_of_voices(sound, count) + content->footprint,
    };
    return block_stream_new(cache, &table, error);
}
