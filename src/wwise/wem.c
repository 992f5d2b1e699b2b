#include "wwise/wem.h"

#include <inttypes.h>
#include <limits.h>

#include "base/memory.h"
#include "stream/stream_cursor.h"
#include "wwise/adpcm.h"

enum {
    TAG_SIZE = 4,
    CHUNK_HEADER_SIZE = 8,
    MAX_CHUNKS = 256,
    MIN_FORMAT_SIZE = 16,
    FRAME_COUNT = 24,
    OPUS_FORMAT_SIZE = 36,
    OPUS_MAPPING_FAMILY = 35,
    OPUS_RATE = 48000,
    MAX_CHANNELS = 32,
    MAX_RATE = 1000000,
};

static void identify_codec(struct wem *wem)
{
    static const struct {
        uint16_t number;
        enum wem_codec codec;
        const char *name;
    } codecs[] = {
        {0x0001, WEM_PCM, "pcm"},
        {0xFFFE, WEM_PCM, "pcm"},
        {0x0002, WEM_IMA_ADPCM, "ima-adpcm"},
        {0x8311, WEM_PLATINUM_ADPCM, "platinum-adpcm"},
        {0xFFFF, WEM_VORBIS, "vorbis"},
        {0x3041, WEM_OPUS, "opus"},
        {0x3040, WEM_OGG_OPUS, "opus"},
        {0x3039, WEM_UNDECODED, "switch-opus"},
        {0xFFFC, WEM_UNDECODED, "atrac9"},
        {0x0165, WEM_UNDECODED, "xma"},
        {0x0166, WEM_UNDECODED, "xma"},
    };
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        if (codecs[i].number == wem->codec_number) {
            wem->codec = codecs[i].codec;
            wem->codec_name = codecs[i].name;
        }
    }
}

/* The data keeps the size that it claims. */
static void find_chunks(struct cursor *in, struct wem *wem, struct range *format)
{
    const struct {
        const char *tag;
        struct range *range;
    } wanted[] = {{"fmt ", format},
                  {"data", &wem->data},
                  {"seek", &wem->seek},
                  {"LIST", &wem->list},
                  {"smpl", &wem->loop}};
    for (unsigned count = 0; count < MAX_CHUNKS && cursor_remaining(in) >= CHUNK_HEADER_SIZE;
         count++) {
        uint8_t tag[TAG_SIZE];
        cursor_copy(in, tag, sizeof tag);
        uint32_t size = cursor_u32(in);
        for (size_t i = 0; i < COUNT_OF(wanted); i++) {
            if (memcmp(tag, wanted[i].tag, sizeof tag) == 0 && wanted[i].range->offset == 0)
                *wanted[i].range = (struct range){cursor_offset(in), size};
        }
        cursor_skip(in, MIN(size, cursor_remaining(in)));
    }
}

/* Returns why there is no sound, or NULL. */
static const char *count_frames(struct wem *wem, uint64_t format_size)
{
    uint64_t block_count = wem->block_size > 0 ? wem->data.size / wem->block_size : 0;
    uint64_t count = load_u32(wem->format + FRAME_COUNT, ORDER_LITTLE);
    switch (wem->codec) {
    case WEM_PCM:
        if (wem->bits != WEM_SAMPLE_SIZE * CHAR_BIT || wem->block_size != wem_frame_size(wem))
            return "its PCM is not in frames of 16-bit samples";
        count = block_count;
        break;
    case WEM_IMA_ADPCM:
    case WEM_PLATINUM_ADPCM:
        if (!adpcm_has_known_blocks(wem))
            return "its ADPCM blocks have a size that is not known";
        count = block_count * adpcm_block_frames(wem);
        break;
    case WEM_VORBIS:
        if (format_size != WEM_FORMAT_SIZE)
            return "its Vorbis is of a Wwise from before 2012, which is not decoded";
        break;
    case WEM_OPUS:
    case WEM_OGG_OPUS:
        wem->rate = OPUS_RATE;
        if (wem->channels > WEM_MAX_OPUS_CHANNELS ||
            (wem->codec == WEM_OPUS && wem->format[OPUS_MAPPING_FAMILY] != 0))
            return "Opus is decoded only in mono and stereo";
        if (format_size <
            (wem->codec == WEM_OPUS ? OPUS_FORMAT_SIZE : FRAME_COUNT + sizeof(uint32_t)))
            return "its Opus header is too short";
        break;
    default:
        return "its codec is not decoded; vgmstream may play it";
    }
    wem->frame_count = (uint32_t)MIN(count, UINT32_MAX);
    /* Even opening it takes memory in proportion to its frames. */
    return count > wem->data.size * WEM_MAX_PACKET_FRAMES
               ? "it states more frames than its data can hold"
               : NULL;
}

static void read_format(struct cursor *in, struct range format, struct wem *wem)
{
    cursor_seek(in, format.offset);
    cursor_copy(in, wem->format, (size_t)MIN(format.size, sizeof wem->format));
    struct cursor fields =
        cursor_over(bytes_of(wem->format, sizeof wem->format), ORDER_LITTLE, in->error);
    wem->codec_number = cursor_u16(&fields);
    identify_codec(wem);
    wem->channels = cursor_u16(&fields);
    wem->rate = cursor_u32(&fields);
    cursor_skip(&fields, sizeof(uint32_t));
    wem->block_size = cursor_u16(&fields);
    wem->bits = cursor_u16(&fields);
    if (wem->channels == 0 || wem->channels > MAX_CHANNELS)
        format_error(in->error, format.offset, "a sound of %u channels is not within 1 to %d",
                     wem->channels, MAX_CHANNELS);
    if (wem->rate == 0 || wem->rate > MAX_RATE)
        format_error(in->error, format.offset, "no sound has a rate of %" PRIu32 " Hz", wem->rate);
}

bool wem_read(struct stream *stream, struct wem *wem, struct error *error)
{
    *wem = (struct wem){0};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, stream, ORDER_LITTLE, error);
    struct bytes head = cursor_bytes(in, CHUNK_HEADER_SIZE + TAG_SIZE);
    if (bytes_start_with(head, "RIFX")) {
        wem->why_no_sound = "it is big-endian, which is not decoded";
        return true;
    }
    if (!bytes_start_with(head, "RIFF") ||
        memcmp(head.data + CHUNK_HEADER_SIZE, "WAVE", TAG_SIZE) != 0)
        return format_error(error, 0,
                            "this is not a Wwise sound: it does not start with RIFF and WAVE");
    struct range format = {0};
    find_chunks(in, wem, &format);
    if (format.size < MIN_FORMAT_SIZE || wem->data.offset == 0)
        return format_error(error, NO_OFFSET, "it lacks the chunk \"%s\"",
                            format.size < MIN_FORMAT_SIZE ? "fmt " : "data");
    read_format(in, format, wem);
    if (error->code != 0)
        return false;
    wem->why_no_sound = count_frames(wem, format.size);
    if (!range_fits(wem->data.offset, wem->data.size, stream->size))
        wem->why_no_sound = "it is cut short, or is only the start of a streamed sound";
    return true;
}
