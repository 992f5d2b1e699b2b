/*
 * Bare packets lie end to end, with their sizes in the chunk "seek". An Ogg page is "OggS", 22
 * bytes, a u8 count, that many u8 sizes, and those segments; a packet ends with one of under 255
 * bytes. Its first packet is OpusHead, and its second the comments. libogg's state could not be
 * copied to resume from.
 */
#include "wwise/opus_samples.h"

#include <opus.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "media/resumable.h"
#include "stream/stream_cursor.h"

enum {
    SKIPPED_FRAMES = 32, /* in the format */

    PAGE_HEADER_SIZE = 26,
    FULL_SEGMENT = 255,
    HEAD_CHANNELS = 9,
    HEAD_SKIPPED_FRAMES = 10,
    HEAD_GAIN = 16,
    HEAD_MAPPING_FAMILY = 18,
};

struct position {
    uint64_t packet;          /* the offset of its bytes */
    uint64_t size, sizes_end; /* the offset of its size, and the end of that list */
};

struct opus_state {
    struct position next;
    uint32_t skipped; /* frames of the next packets that are not wanted */
    max_align_t decoder[];
};

static size_t state_size(const struct wem *wem)
{
    return sizeof(struct opus_state) + (size_t)opus_decoder_get_size(wem->channels);
}

/* Sizes lie apart from their packets, so with one window each packet would load it twice. */
struct packet_reader {
    const struct wem *wem;
    struct stream_cursor data, sizes;
    struct buffer packet;
};

static void open_reader(struct packet_reader *reader, const struct wem *wem, struct stream *file,
                        struct error *error)
{
    *reader = (struct packet_reader){wem, .packet = buffer_empty(MAX_STRING_SIZE)};
    cursor_reset(stream_cursor_open(&reader->data, file, ORDER_LITTLE, error), wem->data.offset,
                 wem->data.offset + wem->data.size);
    stream_cursor_open(&reader->sizes, file, ORDER_LITTLE, error);
}

static void close_reader(struct packet_reader *reader)
{
    stream_cursor_close(&reader->data);
    stream_cursor_close(&reader->sizes);
    buffer_free(&reader->packet);
}

/* Appends the bytes that the next size, of `width` bytes, stands for. Returns that size. */
static size_t append_piece(struct packet_reader *reader, struct position *at, unsigned width)
{
    cursor_seek(&reader->sizes.cursor, at->size);
    size_t size = (size_t)cursor_unsigned(&reader->sizes.cursor, width);
    cursor_seek(&reader->data.cursor, at->packet);
    struct bytes piece = cursor_bytes(&reader->data.cursor, size);
    buffer_append(&reader->packet, piece.data, piece.size);
    at->size += width;
    at->packet += size;
    return size;
}

static void read_bare_packet(struct packet_reader *reader, struct position *at)
{
    if (at->size + sizeof(uint16_t) > at->sizes_end)
        cursor_fail(&reader->data.cursor, WEM_TOO_FEW_PACKETS);
    append_piece(reader, at, sizeof(uint16_t));
}

static void read_ogg_packet(struct packet_reader *reader, struct position *at)
{
    struct cursor *in = &reader->data.cursor;
    for (size_t size = FULL_SEGMENT; size == FULL_SEGMENT && cursor_ok(in);) {
        if (at->size < at->sizes_end) {
            size = append_piece(reader, at, sizeof(uint8_t));
            continue;
        }
        cursor_seek(in, at->packet);
        if (cursor_remaining(in) == 0)
            cursor_fail(in, WEM_TOO_FEW_PACKETS);
        if (!bytes_start_with(cursor_bytes(in, PAGE_HEADER_SIZE), "OggS"))
            cursor_fail(in, "an Ogg page does not start with OggS");
        size_t count = cursor_u8(in);
        at->size = cursor_offset(in);
        at->packet = at->sizes_end = at->size + count;
    }
}

static bool read_packet(struct packet_reader *reader, struct position *at)
{
    struct cursor *in = &reader->data.cursor;
    buffer_rewind(&reader->packet, 0);
    (reader->wem->codec == WEM_OPUS ? read_bare_packet : read_ogg_packet)(reader, at);
    /* libopus would take an empty packet for a lost one, and invent its sound. */
    return in->error->code == 0 && buffer_check(&reader->packet, in->error) &&
           (reader->packet.size > 0 || cursor_fail(in, "an Opus packet is empty"));
}

static bool start(struct packet_reader *reader, struct opus_state *state)
{
    const struct wem *wem = reader->wem;
    const struct buffer *packet = &reader->packet;
    OpusDecoder *decoder = (OpusDecoder *)state->decoder;
    opus_decoder_init(decoder, (opus_int32)wem->rate, wem->channels);
    state->next = (struct position){wem->data.offset};
    if (wem->codec == WEM_OPUS) {
        state->next.size = wem->seek.offset;
        state->next.sizes_end = wem->seek.offset + wem->seek.size;
        state->skipped = load_u16(wem->format + SKIPPED_FRAMES, ORDER_LITTLE);
        return true;
    }
    if (!read_packet(reader, &state->next))
        return false;
    const uint8_t *head = packet->data;
    if (packet->size <= HEAD_MAPPING_FAMILY ||
        !bytes_start_with(buffer_bytes(packet), "OpusHead") ||
        head[HEAD_CHANNELS] != wem->channels || head[HEAD_MAPPING_FAMILY] != 0)
        return cursor_fail(&reader->data.cursor,
                           "the Ogg file is not Opus with the channels that the header states");
    state->skipped = load_u16(head + HEAD_SKIPPED_FRAMES, ORDER_LITTLE);
    opus_decoder_ctl(decoder, OPUS_SET_GAIN((int16_t)load_u16(head + HEAD_GAIN, ORDER_LITTLE)));
    return read_packet(reader, &state->next);
}

/* A packet that reaches into the next block is decoded on a copy, since that block needs it too. */
static bool decode(const struct resumable_job *job, struct error *error)
{
    const struct wem *wem = job->sound;
    struct opus_state *state = job->state;
    SCOPED(close_reader) struct packet_reader reader;
    open_reader(&reader, wem, job->content, error);
    const struct buffer *packet = &reader.packet;
    SCOPED_FREE struct opus_state *copy = memory_zeroed_or_error(1, state_size(wem), error);
    if (!copy || (job->is_first && !start(&reader, state)))
        return false;
    uint8_t *out = job->out;
    for (size_t left = job->frame_count; left > 0;) {
        struct position next = state->next;
        if (!read_packet(&reader, &next))
            return false;
        int stated = opus_packet_get_nb_samples(packet->data, (opus_int32)packet->size,
                                                (opus_int32)wem->rate);
        bool is_shared = stated > 0 && (size_t)stated > state->skipped + left;
        struct opus_state *used = is_shared ? memcpy(copy, state, state_size(wem)) : state;
        opus_int16 samples[WEM_MAX_PACKET_FRAMES * WEM_MAX_OPUS_CHANNELS];
        int count = opus_decode((OpusDecoder *)used->decoder, packet->data,
                                (opus_int32)packet->size, samples, WEM_MAX_PACKET_FRAMES, 0);
        if (count <= 0)
            return cursor_fail(&reader.data.cursor, "the Opus packet before here is bad: %s",
                               opus_strerror(count));
        size_t first = MIN(state->skipped, (size_t)count);
        size_t taken = MIN((size_t)count - first, left);
        for (size_t i = 0; i < taken * wem->channels; i++, out += WEM_SAMPLE_SIZE)
            store_u16(out, (uint16_t)samples[first * wem->channels + i], ORDER_LITTLE);
        left -= taken;
        state->skipped = (uint32_t)(is_shared ? first + taken : state->skipped - first);
        state->next = is_shared ? state->next : next;
    }
    return true;
}

struct stream *opus_samples_open(struct cache *cache, struct stream *file, const struct wem *wem,
                                 struct error *error)
{
    struct resumable codec = {
        .content = file,
        .sound = bytes_of(wem, sizeof *wem),
        .frame_count = wem->frame_count,
        .frame_size = wem_frame_size(wem),
        .block_frames = 2 * WEM_BLOCK_FRAMES, /* so that a long track's states stay small */
        .state_size = state_size(wem),
        .decode = decode,
    };
    return resumable_open(cache, &codec, error);
}
