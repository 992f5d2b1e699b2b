/*
 * "RIFF", the size of the rest, "WAVE"; a chunk "fmt " of 16 bytes; a chunk "data", padded to an
 * even size.
 */
#include "media/wav.h"

#include <inttypes.h>
#include <limits.h>

#include "base/memory.h"
#include "stream/compose.h"

enum {
    AT_RIFF_SIZE = 4,
    RIFF_BODY = 8,
    AT_FORMAT_SIZE = 16,
    AT_ENCODING = 20,
    AT_CHANNELS = 22,
    AT_RATE = 24,
    AT_BYTE_RATE = 28,
    AT_FRAME_SIZE = 32,
    AT_BITS = 34,
    AT_DATA_SIZE = 40,
    HEADER_SIZE = 44,

    FORMAT_SIZE = 16,
    ENCODING_PCM = 1,
    ENCODING_FLOAT = 3,
    MAX_CHANNELS = 255,
    MAX_RATE = 1000000,
    MAX_BITS = 32,
};

static bool is_plausible(const struct pcm_format *format)
{
    bool has_bytes = format->bits > 0 && format->bits <= MAX_BITS && format->bits % CHAR_BIT == 0;
    return has_bytes && format->channels > 0 && format->channels <= MAX_CHANNELS &&
           format->rate > 0 && format->rate <= MAX_RATE;
}

static uint16_t frame_size(const struct pcm_format *format)
{
    return (uint16_t)(format->channels * format->bits / CHAR_BIT);
}

static struct stream *open_header(const struct pcm_format *format, uint32_t size,
                                  struct error *error)
{
    uint8_t header[HEADER_SIZE] = "RIFF....WAVEfmt ....................data";
    store_u32(header + AT_RIFF_SIZE, HEADER_SIZE - RIFF_BODY + size + size % 2, ORDER_LITTLE);
    store_u32(header + AT_FORMAT_SIZE, FORMAT_SIZE, ORDER_LITTLE);
    store_u16(header + AT_ENCODING, format->is_float ? ENCODING_FLOAT : ENCODING_PCM, ORDER_LITTLE);
    store_u16(header + AT_CHANNELS, format->channels, ORDER_LITTLE);
    store_u32(header + AT_RATE, format->rate, ORDER_LITTLE);
    store_u32(header + AT_BYTE_RATE, format->rate * frame_size(format), ORDER_LITTLE);
    store_u16(header + AT_FRAME_SIZE, frame_size(format), ORDER_LITTLE);
    store_u16(header + AT_BITS, format->bits, ORDER_LITTLE);
    store_u32(header + AT_DATA_SIZE, size, ORDER_LITTLE);
    return stream_copy_of(bytes_of(header, sizeof header), error);
}

struct stream *wav_stream(const struct pcm_format *format, struct stream *samples,
                          struct error *error)
{
    if (!is_plausible(format)) {
        format_error(error, NO_OFFSET, "no sound has %u channels of %u bits at %" PRIu32 " Hz",
                     format->channels, format->bits, format->rate);
        return NULL;
    }
    uint64_t size = samples->size - samples->size % frame_size(format);
    if (size > UINT32_MAX - HEADER_SIZE) {
        format_error(error, NO_OFFSET, "%" PRIu64 " bytes of samples do not fit a WAV file", size);
        return NULL;
    }
    struct stream *parts[] = {
        open_header(format, (uint32_t)size, error),
        stream_slice(samples, 0, size, error),
        stream_copy_of(bytes_of("", size % 2), error),
    };
    struct stream *file =
        parts[0] && parts[1] && parts[2] ? stream_join(parts, COUNT_OF(parts), error) : NULL;
    if (file)
        file->footprint += samples->footprint;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        stream_release(parts[i]);
    return file;
}
