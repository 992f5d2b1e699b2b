#include "nintendo/media/samples.h"

#include "base/memory.h"
#include "media/resumable.h"
#include "nintendo/media/channel_decoder.h"

enum {
    BLOCK_SAMPLES = ADPCM_FRAME_SAMPLES << 14, /* about five seconds */
};

/* The state is a decoder for each channel. */
static bool decode_channels(const struct resumable_job *job, struct error *error)
{
    const struct bwav *sound = job->sound;
    SCOPED_FREE int16_t *samples = memory_new(job->frame_count * sizeof *samples);
    if (!samples)
        return error_no_memory(error);
    for (unsigned channel = 0; channel < sound->channel_count; channel++) {
        void *decoder = (uint8_t *)job->state + channel * channel_decoder_size(sound->codec);
        if ((job->is_first && !channel_decoder_start(decoder, sound, channel, error)) ||
            !channel_decoder_run(decoder, job->content, samples, job->frame_count, error))
            return false;
        for (size_t i = 0; i < job->frame_count; i++)
            store_u16(job->out + (i * sound->channel_count + channel) * sizeof *samples,
                      (uint16_t)samples[i], ORDER_LITTLE);
    }
    return true;
}

struct stream *samples_open(struct cache *cache, struct stream *content, const struct bwav *sound,
                            struct error *error)
{
    struct resumable codec = {
        .content = content,
        .sound = bytes_of(sound, sizeof *sound),
        .frame_count = sound->sample_count,
        .frame_size = sound->channel_count * (uint32_t)sizeof(int16_t),
        .block_frames = BLOCK_SAMPLES,
        .state_size = sound->channel_count * channel_decoder_size(sound->codec),
        .decode = decode_channels,
    };
    return resumable_open(cache, &codec, error);
}
