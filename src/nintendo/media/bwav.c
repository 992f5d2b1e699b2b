#include "nintendo/media/bwav.h"

#include <inttypes.h>

#include "base/memory.h"
#include "nintendo/signature.h"
#include "stream/stream_cursor.h"

#define OPUS_HEADER_MAGIC 0x80000001U
#define OPUS_DATA_MAGIC 0x80000004U
#define NO_LOOP UINT32_MAX

enum {
    MARK_OFFSET = 4,
    SEEK_POINT_SIZE = 12,
    OPUS_DATA_POINTER_OFFSET = 0x10,
    OPUS_PRE_SKIP_OFFSET = 0x1C,
    MAX_SAMPLES_PER_BYTE = 128, /* Opus silence reaches 107: 20 ms in a record of 9 bytes */
};

/* What each channel's record says of the sound as a whole. */
struct record {
    uint16_t codec;
    uint32_t rate, stream_sample_count, sample_count;
    uint32_t loop_start, loop_end;
};

static void read_seek_points(struct cursor *in, struct record *record, struct bwav_channel *channel)
{
    uint16_t declared = cursor_u16(in);
    uint16_t loop_point = cursor_u16(in);
    record->loop_end = cursor_u32(in);
    size_t count = cursor_count(in, declared, SEEK_POINT_SIZE, "seek points");
    uint64_t start = cursor_offset(in);
    if (count > 0 && cursor_u32(in) == 0) {
        cursor_skip(in, sizeof(uint16_t));
        channel->history[0] = (int16_t)cursor_u16(in);
        channel->history[1] = (int16_t)cursor_u16(in);
    }
    if (loop_point < count) {
        record->loop_start = cursor_u32_at(in, start + (uint64_t)loop_point * SEEK_POINT_SIZE);
    }
    cursor_seek(in, start + count * SEEK_POINT_SIZE);
}

static struct record read_record(struct cursor *in, struct bwav_channel *channel)
{
    struct record record = {.codec = cursor_u16(in)};
    channel->speaker = cursor_u16(in);
    record.rate = cursor_u32(in);
    record.stream_sample_count = cursor_u32(in);
    record.sample_count = cursor_u32(in);
    for (size_t i = 0; i < ADPCM_COEFFICIENT_COUNT; i++)
        channel->coefficients[i] = (int16_t)cursor_u16(in);
    cursor_skip(in, sizeof(uint32_t));
    channel->data.offset = cursor_u32(in);
    read_seek_points(in, &record, channel);
    return record;
}

static bool read_records(struct cursor *in, struct bwav *sound)
{
    struct record first = read_record(in, &sound->channels[0]);
    if (first.codec > BWAV_OPUS)
        return cursor_fail(in, "codec %u is undocumented", first.codec);
    /* The start of an Opus stream is stored decoded. */
    sound->codec = sound->is_prefetch && first.codec == BWAV_OPUS ? BWAV_PCM16 : first.codec;
    sound->rate = first.rate;
    sound->sample_count = first.sample_count;
    sound->stream_sample_count = first.stream_sample_count;
    sound->loops = first.loop_end != NO_LOOP;
    sound->loop_start = first.loop_start;
    sound->loop_end = first.loop_end;
    for (unsigned i = 1; i < sound->channel_count; i++) {
        struct record next = read_record(in, &sound->channels[i]);
        if (next.codec != first.codec || next.rate != first.rate)
            return cursor_fail(in, "channel %u has another codec or rate than the first", i);
        sound->sample_count = MIN(sound->sample_count, next.sample_count);
    }
    return cursor_ok(in);
}

/* Steps over the Opus stream's own header, to its packets. */
static void locate_packets(struct cursor *in, struct bwav_channel *channel)
{
    uint64_t start = channel->data.offset;
    if (cursor_u32(in) != OPUS_HEADER_MAGIC)
        cursor_fail(in, "there is no Opus header");
    uint32_t data_offset = cursor_u32_at(in, start + OPUS_DATA_POINTER_OFFSET);
    channel->pre_skip = cursor_u16_at(in, start + OPUS_PRE_SKIP_OFFSET);
    cursor_seek(in, start + data_offset);
    if (cursor_u32(in) != OPUS_DATA_MAGIC)
        cursor_fail(in, "there is no Opus data chunk");
    channel->data.size = cursor_count(in, cursor_u32(in), 1, "bytes of Opus packets");
    channel->data.offset = cursor_offset(in);
}

static uint64_t size_of_samples(enum bwav_codec codec, uint64_t count)
{
    if (codec == BWAV_PCM16)
        return count * sizeof(int16_t);
    return (count + ADPCM_FRAME_SAMPLES - 1) / ADPCM_FRAME_SAMPLES * ADPCM_FRAME_SIZE;
}

/* The last ADPCM frame may be cut short; after its header each byte holds two samples. */
static uint64_t samples_in(enum bwav_codec codec, uint64_t size)
{
    if (codec == BWAV_PCM16)
        return size / sizeof(int16_t);
    return size / ADPCM_FRAME_SIZE * ADPCM_FRAME_SAMPLES +
           2 * (MAX(size % ADPCM_FRAME_SIZE, 1) - 1);
}

static bool locate_data(struct cursor *in, struct bwav *sound)
{
    uint32_t declared = sound->sample_count;
    sound->size = cursor_offset(in);
    for (unsigned i = 0; i < sound->channel_count; i++) {
        struct range *data = &sound->channels[i].data;
        cursor_seek(in, data->offset);
        if (sound->codec == BWAV_OPUS) {
            locate_packets(in, &sound->channels[i]);
        } else {
            data->size = MIN(size_of_samples(sound->codec, declared), cursor_remaining(in));
            uint64_t present = samples_in(sound->codec, data->size);
            sound->sample_count = (uint32_t)MIN(sound->sample_count, present);
        }
        sound->size = MAX(sound->size, data->offset + data->size);
    }
    if ((uint64_t)sound->sample_count * sound->channel_count > sound->size * MAX_SAMPLES_PER_BYTE)
        return cursor_fail(in, "%" PRIu32 " samples cannot fit in the file", sound->sample_count);
    return cursor_ok(in);
}

static bool read_header(struct cursor *in, struct bwav *sound)
{
    signature_read(in, "BWAV", MARK_OFFSET);
    sound->order = in->order;
    sound->version = cursor_u16(in);
    cursor_skip(in, sizeof(uint32_t));
    sound->is_prefetch = cursor_u16(in) != 0;
    sound->channel_count = cursor_u16(in);
    if (sound->channel_count == 0 || sound->channel_count > BWAV_MAX_CHANNELS)
        return cursor_fail(in, "the channel count, %u, is 0 or past the limit of %d",
                           sound->channel_count, BWAV_MAX_CHANNELS);
    return cursor_ok(in);
}

bool bwav_read(struct stream *content, struct bwav *sound, struct error *error)
{
    *sound = (struct bwav){0};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, ORDER_LITTLE, error);
    return read_header(in, sound) && read_records(in, sound) && locate_data(in, sound);
}
