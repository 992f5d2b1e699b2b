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
    MAX_PACKET_FRAMES = 5760,
    MAX_CHANNELS = 2,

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

static void append_piece(struct cursor *in, struct position *at, size_t size, struct buffer *packet)
{
    cursor_seek(in, at->packet);
    struct bytes piece = cursor_bytes(in, size);
    buffer_append(packet, piece.data, piece.size);
    at->packet += size;
}

static void read_bare_packet(struct cursor *in, struct position *at, struct buffer *packet)
{
    if (at->size + sizeof(uint16_t) > at->sizes_end)
        cursor_fail(in, "the packets end before the frames that the header states");
    append_piece(in, at, cursor_u16_at(in, at->size), packet);
    at->size += sizeof(uint16_t);
}

static void read_ogg_packet(struct cursor *in, struct position *at, struct buffer *packet)
{
    for (size_t size = FULL_SEGMENT; size == FULL_SEGMENT && cursor_ok(in);) {
        if (at->size < at->sizes_end) {
            cursor_seek(in, at->size++);
            size = cursor_u8(in);
            append_piece(in, at, size, packet);
            continue;
        }
        cursor_seek(in, at->packet);
        if (!bytes_start_with(cursor_bytes(in, PAGE_HEADER_SIZE), "OggS"))
            cursor_fail(in, "an Ogg page does not start with OggS");
        size_t count = cursor_u8(in);
        at->size = cursor_offset(in);
        at->packet = at->sizes_end = at->size + count;
    }
}

static bool read_packet(struct cursor *in, const struct wem *wem, struct position *at,
                        struct buffer *packet)
{
    buffer_rewind(packet, 0);
    (wem->codec == WEM_OPUS ? read_bare_packet : read_ogg_packet)(in, at, packet);
    /* libopus would take an empty packet for a lost one, and invent its sound. */
    return cursor_ok(in) && buffer_check(packet, in->error) &&
           (packet->size > 0 || cursor_fail(in, "an Opus packet is empty"));
}

static bool start(struct cursor *in, const struct wem *wem, struct opus_state *state,
                  struct buffer *packet)
{
    OpusDecoder *decoder = (OpusDecoder *)state->decoder;
    opus_decoder_init(decoder, (opus_int32)wem->rate, wem->channels);
    state->next = (struct position){wem->data.offset};
    if (wem->codec == WEM_OPUS) {
        state->next.size = wem->seek.offset;
        state->next.sizes_end = wem->seek.offset + wem->seek.size;
        state->skipped = load_u16(wem->format + SKIPPED_FRAMES, ORDER_LITTLE);
        return true;
    }
    if (!read_packet(in, wem, &state->next, packet))
        return false;
    const uint8_t *head = packet->data;
    if (packet->size <= HEAD_MAPPING_FAMILY ||
        !bytes_start_with(buffer_bytes(packet), "OpusHead") ||
        head[HEAD_CHANNELS] != wem->channels || head[HEAD_MAPPING_FAMILY] != 0)
        return cursor_fail(in, "the Ogg file is not Opus with the channels that the header states");
    state->skipped = load_u16(head + HEAD_SKIPPED_FRAMES, ORDER_LITTLE);
    opus_decoder_ctl(decoder, OPUS_SET_GAIN((int16_t)load_u16(head + HEAD_GAIN, ORDER_LITTLE)));
    return read_packet(in, wem, &state->next, packet);
}

/* A packet that reaches into the next block is decoded on a copy, since that block needs it too. */
static bool decode(const struct resumable_job *job, struct error *error)
{
    const struct wem *wem = job->sound;
    struct opus_state *state = job->state;
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, job->content, ORDER_LITTLE, error);
    SCOPED(buffer_free) struct buffer packet = buffer_empty(MAX_STRING_SIZE);
    SCOPED_FREE struct opus_state *copy = memory_zeroed_or_error(1, state_size(wem), error);
    if (!copy || (job->is_first && !start(in, wem, state, &packet)))
        return false;
    uint8_t *out = job->out;
    for (size_t left = job->frame_count; left > 0;) {
        struct position next = state->next;
        if (!read_packet(in, wem, &next, &packet))
            return false;
        int stated =
            opus_packet_get_nb_samples(packet.data, (opus_int32)packet.size, (opus_int32)wem->rate);
        bool is_shared = stated > 0 && (size_t)stated > state->skipped + left;
        struct opus_state *used = is_shared ? memcpy(copy, state, state_size(wem)) : state;
        opus_int16 samples[MAX_PACKET_FRAMES * MAX_CHANNELS];
        int count = opus_decode((OpusDecoder *)used->decoder, packet.data, (opus_int32)packet.size,
                                samples, MAX_PACKET_FRAMES, 0);
        if (count <= 0)
            return cursor_fail(in, "the Opus packet before here is bad: %s", opus_strerror(count));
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
