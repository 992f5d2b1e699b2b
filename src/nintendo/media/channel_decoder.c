/*
 * A DSP-ADPCM frame is a byte that picks a pair of coefficients and a shift, then 14 signed
 * nibbles. An Opus packet comes after its big-endian u32 length and a u32 check value.
 */
#include "nintendo/media/channel_decoder.h"

#include <inttypes.h>
#include <opus.h>
#include <stdalign.h>

#include "base/memory.h"
#include "stream/stream_cursor.h"

enum {
    COEFFICIENT_BITS = 11,
    MAX_PACKET = 5760, /* samples: 120 ms at 48 kHz */
};

/* Holds the samples of the last packet that the previous run did not use. */
struct opus_state {
    int16_t decoded[MAX_PACKET];
    size_t decoded_count, used_count;
    max_align_t decoder[];
};

struct channel_decoder {
    enum bwav_codec codec;
    enum byte_order order;
    struct bwav_channel channel; /* its data, history and pre-skip advance while decoding */
    max_align_t opus[];
};

size_t channel_decoder_size(enum bwav_codec codec)
{
    size_t size = sizeof(struct channel_decoder);
    if (codec == BWAV_OPUS)
        size += sizeof(struct opus_state) + (size_t)opus_decoder_get_size(1);
    return (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
}

bool channel_decoder_start(struct channel_decoder *decoder, const struct bwav *sound,
                           unsigned channel, struct error *error)
{
    *decoder = (struct channel_decoder){sound->codec, sound->order, sound->channels[channel]};
    if (sound->codec != BWAV_OPUS)
        return true;
    struct opus_state *opus = (struct opus_state *)decoder->opus;
    opus->decoded_count = opus->used_count = 0;
    if (opus_decoder_init((OpusDecoder *)opus->decoder, (opus_int32)sound->rate, 1) != OPUS_OK)
        return format_error(error, NO_OFFSET, "Opus has no rate of %" PRIu32 " Hz", sound->rate);
    return true;
}

static void decode_pcm(struct cursor *in, int16_t *samples, size_t count)
{
    const uint8_t *stored = cursor_take(in, count * sizeof *samples);
    for (size_t i = 0; stored && i < count; i++)
        samples[i] = (int16_t)load_u16(stored + i * sizeof *samples, in->order);
}

static void decode_frame(struct bwav_channel *channel, const uint8_t *frame, int16_t *samples,
                         size_t count)
{
    const int16_t *pair = &channel->coefficients[(size_t)2 * (frame[0] >> 4 & 7)];
    int64_t scale = (int64_t)1 << ((frame[0] & 15) + COEFFICIENT_BITS);
    int64_t last = channel->history[0];
    int64_t before_last = channel->history[1];
    for (size_t i = 0; i < count; i++) {
        int nibble = frame[1 + i / 2] >> (i % 2 ? 0 : 4) & 15;
        int64_t sum = ((nibble ^ 8) - 8) * scale + pair[0] * last + pair[1] * before_last;
        int64_t rounded = (sum + (1 << (COEFFICIENT_BITS - 1))) >> COEFFICIENT_BITS;
        before_last = last;
        last = MAX(INT16_MIN, MIN(rounded, INT16_MAX));
        samples[i] = (int16_t)last;
    }
    channel->history[0] = (int16_t)last;
    channel->history[1] = (int16_t)before_last;
}

static void decode_adpcm(struct cursor *in, struct bwav_channel *channel, int16_t *samples,
                         size_t count)
{
    for (size_t done = 0; done < count; done += ADPCM_FRAME_SAMPLES) {
        size_t in_frame = MIN(count - done, ADPCM_FRAME_SAMPLES);
        const uint8_t *frame = cursor_take(in, 1 + (in_frame + 1) / 2);
        if (!frame)
            return;
        decode_frame(channel, frame, samples + done, in_frame);
    }
}

static bool decode_packet(struct cursor *in, struct opus_state *opus)
{
    in->order = ORDER_BIG;
    uint32_t size = cursor_u32(in);
    cursor_skip(in, sizeof(uint32_t));
    /* libopus would take an empty packet for a lost one, and invent its sound. */
    if (size == 0 || size > INT32_MAX)
        return cursor_fail(in, "an Opus packet cannot have %" PRIu32 " bytes", size);
    const uint8_t *packet = cursor_take(in, size);
    if (!packet)
        return false;
    int count = opus_decode((OpusDecoder *)opus->decoder, packet, (opus_int32)size, opus->decoded,
                            MAX_PACKET, 0);
    if (count < 0)
        return cursor_fail(in, "the Opus packet before here is bad: %s", opus_strerror(count));
    opus->decoded_count = (size_t)count;
    opus->used_count = 0;
    return true;
}

static void decode_opus(struct cursor *in, struct channel_decoder *decoder, int16_t *samples,
                        size_t count)
{
    struct opus_state *opus = (struct opus_state *)decoder->opus;
    while (count > 0 && (opus->used_count < opus->decoded_count || decode_packet(in, opus))) {
        size_t skipped = MIN(decoder->channel.pre_skip, opus->decoded_count - opus->used_count);
        decoder->channel.pre_skip -= (uint16_t)skipped;
        opus->used_count += skipped;
        size_t taken = MIN(count, opus->decoded_count - opus->used_count);
        samples = mempcpy(samples, opus->decoded + opus->used_count, taken * sizeof *samples);
        opus->used_count += taken;
        count -= taken;
    }
}

bool channel_decoder_run(struct channel_decoder *decoder, struct stream *content, int16_t *samples,
                         size_t count, struct error *error)
{
    struct range *data = &decoder->channel.data;
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, decoder->order, error);
    cursor_reset(in, data->offset, data->offset + data->size);
    if (decoder->codec == BWAV_PCM16)
        decode_pcm(in, samples, count);
    else if (decoder->codec == BWAV_ADPCM)
        decode_adpcm(in, &decoder->channel, samples, count);
    else
        decode_opus(in, decoder, samples, count);
    *data = (struct range){cursor_offset(in), cursor_remaining(in)};
    return cursor_ok(in);
}
