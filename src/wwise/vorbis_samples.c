/*
 * A packet's first bits give its block size, and so how many frames it adds: a quarter of its own
 * and of the one before. So the packet of any frame is found without decoding, and only the one
 * before that must be decoded with it.
 */
#include "wwise/vorbis_samples.h"

#include <limits.h>
#include <math.h>

#include "base/memory.h"
#include "stream/blocks.h"
#include "stream/stream_cursor.h"
#include "wwise/vorbis_headers.h"

/* Where to start for one block of the stream. */
struct seek_point {
    uint64_t packet; /* its offset */
    uint64_t frame;  /* the first that the packet after it gives */
};

struct vorbis_sound {
    struct stream *file;
    struct wem wem;
    size_t block_count;
    pthread_mutex_t lock; /* held while the points are found, on the first read */
    bool has_points;
    struct seek_point points[];
};

/* Starts zeroed but for `wem`, and must not move. */
struct vorbis_decoder {
    const struct wem *wem;
    struct stream_cursor window;
    struct cursor *in;
    struct vorbis_modes modes;
    vorbis_info info;
    vorbis_dsp_state state;
    vorbis_block block;
    oggpack_buffer packet;
};

static uint64_t offset_in_data(const struct wem *wem, unsigned field)
{
    return wem->data.offset + load_u32(wem->format + field, ORDER_LITTLE);
}

static bool open_decoder(struct vorbis_decoder *decoder, struct stream *file, struct error *error)
{
    const struct wem *wem = decoder->wem;
    struct cursor *in = decoder->in =
        stream_cursor_open(&decoder->window, file, ORDER_LITTLE, error);
    libvorbis.vorbis_info_init(&decoder->info);
    libvorbis.oggpack_writeinit(&decoder->packet);
    cursor_reset(in, wem->data.offset, wem->data.offset + wem->data.size);
    struct bytes setup =
        cursor_bytes(in, cursor_u16_at(in, offset_in_data(wem, VORBIS_SETUP_OFFSET)));
    if (!cursor_ok(in) || !vorbis_headers_read(wem, setup, &decoder->info, &decoder->modes, error))
        return false;
    return (libvorbis.vorbis_synthesis_init(&decoder->state, &decoder->info) == 0 &&
            libvorbis.vorbis_block_init(&decoder->state, &decoder->block) == 0) ||
           cursor_fail(in, "libvorbis refuses its setup");
}

static void close_decoder(struct vorbis_decoder *decoder)
{
    libvorbis.vorbis_block_clear(&decoder->block);
    libvorbis.vorbis_dsp_clear(&decoder->state);
    libvorbis.vorbis_info_clear(&decoder->info);
    libvorbis.oggpack_writeclear(&decoder->packet);
    stream_cursor_close(&decoder->window);
}

/* With only one block size, packets are as the specification has them. */
static bool has_two_sizes(const struct wem *wem)
{
    return wem->format[VORBIS_BLOCK_LOGARITHMS] != wem->format[VORBIS_BLOCK_LOGARITHMS + 1];
}

static unsigned mode_width(const struct vorbis_decoder *decoder)
{
    return bits_in(decoder->modes.count - 1);
}

static bool is_long(const struct vorbis_decoder *decoder, uint8_t first_byte)
{
    return decoder->modes.long_bits >> (first_byte & ((1U << mode_width(decoder)) - 1)) & 1;
}

/* Empty after a failure. */
static struct bytes read_packet(struct cursor *in)
{
    if (cursor_remaining(in) == 0)
        cursor_fail(in, WEM_TOO_FEW_PACKETS);
    struct bytes packet = cursor_bytes(in, cursor_u16(in));
    if (packet.size == 0)
        cursor_fail(in, "a Vorbis packet is empty");
    return packet;
}

/* Blocks beyond any damage get the last point before it, so they fail there and others do not. */
static void find_points(struct vorbis_sound *sound, struct vorbis_decoder *decoder)
{
    struct error ignored = {0};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, sound->file, ORDER_LITTLE, &ignored);
    struct seek_point point = {offset_in_data(&sound->wem, VORBIS_AUDIO_OFFSET)};
    cursor_reset(in, point.packet, decoder->in->end);
    uint64_t last_size = 0;
    for (size_t block = 0; block < sound->block_count;) {
        uint64_t offset = cursor_offset(in);
        struct bytes packet = read_packet(in);
        if (packet.size == 0) {
            sound->points[block++] = point;
            continue;
        }
        unsigned logarithm =
            sound->wem.format[VORBIS_BLOCK_LOGARITHMS + is_long(decoder, packet.data[0])] % 16;
        uint64_t end = point.frame + (last_size > 0 ? (last_size + (1U << logarithm)) / 4 : 0);
        if (end > (uint64_t)block * WEM_BLOCK_FRAMES)
            sound->points[block++] = point;
        point = (struct seek_point){offset, end};
        last_size = 1U << logarithm;
    }
    sound->has_points = ignored.code == 0 || is_format_error(&ignored);
    if (!sound->has_points)
        error_copy(decoder->in->error, &ignored);
}

/* Puts back the packet's type, and the bits about its neighbours, which libvorbis does not need. */
static ogg_packet restore_packet(struct vorbis_decoder *decoder, struct bytes stored)
{
    if (!has_two_sizes(decoder->wem))
        return (ogg_packet){(unsigned char *)stored.data, (long)stored.size, .granulepos = -1};
    oggpack_buffer *out = &decoder->packet;
    unsigned width = mode_width(decoder);
    libvorbis.oggpack_reset(out);
    bits_write(out, 0, 1);
    bits_write(out, stored.data[0], width);
    bits_write(out, 0, is_long(decoder, stored.data[0]) ? 2 : 0);
    bits_write(out, (unsigned)stored.data[0] >> width, CHAR_BIT - width);
    for (size_t i = 1; i < stored.size; i++)
        bits_write(out, stored.data[i], CHAR_BIT);
    return (ogg_packet){libvorbis.oggpack_get_buffer(out), libvorbis.oggpack_bytes(out),
                        .granulepos = -1};
}

/* Gives the count of frames, whose samples last until the next call. */
static size_t decode_packet(struct vorbis_decoder *decoder, float ***channels)
{
    struct bytes stored = read_packet(decoder->in);
    if (stored.size == 0)
        return 0;
    ogg_packet packet = restore_packet(decoder, stored);
    if (libvorbis.vorbis_synthesis(&decoder->block, &packet) != 0 ||
        libvorbis.vorbis_synthesis_blockin(&decoder->state, &decoder->block) != 0) {
        cursor_fail(decoder->in, "the Vorbis packet before here is bad");
        return 0;
    }
    int count = libvorbis.vorbis_synthesis_pcmout(&decoder->state, channels);
    libvorbis.vorbis_synthesis_read(&decoder->state, count);
    return (size_t)count;
}

/* NaN gives the lowest. */
static uint16_t sample_of(float value)
{
    float scaled = value * INT16_MAX;
    return (uint16_t)lrintf(scaled > INT16_MIN ? MIN(scaled, INT16_MAX) : INT16_MIN);
}

static bool decode(const struct block_job *job, struct error *error)
{
    struct vorbis_sound *sound = job->state;
    if (!libvorbis_load(error))
        return false;
    SCOPED(close_decoder) struct vorbis_decoder decoder = {&sound->wem};
    if (!open_decoder(&decoder, sound->file, error))
        return false;
    pthread_mutex_lock(&sound->lock);
    if (!sound->has_points)
        find_points(sound, &decoder);
    struct seek_point point = sound->points[job->index];
    pthread_mutex_unlock(&sound->lock);

    uint64_t wanted = (uint64_t)job->index * WEM_BLOCK_FRAMES;
    uint8_t *out = job->out;
    const uint8_t *end = out + job->block->size;
    cursor_seek(decoder.in, point.packet);
    for (uint64_t frame = point.frame; out < end && error->code == 0;) {
        float **channels = NULL;
        size_t count = decode_packet(&decoder, &channels);
        for (size_t i = 0; i < count && out < end; i++, frame++) {
            for (size_t channel = 0; frame >= wanted && channel < sound->wem.channels; channel++) {
                store_u16(out, sample_of(channels[channel][i]), ORDER_LITTLE);
                out += WEM_SAMPLE_SIZE;
            }
        }
    }
    return error->code == 0;
}

static void free_sound(void *state)
{
    SCOPED_FREE struct vorbis_sound *sound = state;
    pthread_mutex_destroy(&sound->lock);
    stream_release(sound->file);
}

struct stream *vorbis_samples_open(struct cache *cache, struct stream *file, const struct wem *wem,
                                   struct error *error)
{
    static const struct block_codec codec = {.decode = decode, .free_state = free_sound};
    size_t count = (size_t)(((uint64_t)wem->frame_count + WEM_BLOCK_FRAMES - 1) / WEM_BLOCK_FRAMES);
    struct block_table table = {.count = count, .codec = &codec};
    table.state_size = sizeof(struct vorbis_sound) + count * sizeof(struct seek_point);
    if (!block_table_allocate(&table, error))
        return NULL;
    *(struct vorbis_sound *)table.state =
        (struct vorbis_sound){stream_retain(file), *wem, count, PTHREAD_MUTEX_INITIALIZER};
    table.state_size += file->footprint;
    for (size_t i = 0; i < count; i++)
        table.blocks[i].size =
            (uint32_t)MIN(wem->frame_count - i * WEM_BLOCK_FRAMES, WEM_BLOCK_FRAMES) *
            wem_frame_size(wem);
    return block_stream_new(cache, &table, error);
}
