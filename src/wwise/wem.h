/*
 * A Wwise sound, whichever game holds it: "RIFF", a u32 size, "WAVE", and chunks of four letters, a
 * u32 size and a body, with no padding. It is little-endian.
 *
 *     fmt    u16 codec, u16 channels, u32 rate, u32, u16 block size, u16 bits, u16, u32, and what
 *            the codec adds; for Vorbis and Opus that starts with the u32 count of frames
 *     LIST   "adtl", and padded chunks; a labl is a u32 cue and a terminated text
 *     smpl   at 44 the u32 first and last frame of a loop
 *     seek   in Opus, the u16 size of each packet
 */
#ifndef WWISE_WEM_H
#define WWISE_WEM_H

#include "format/view.h"

#define WEM_TOO_FEW_PACKETS "the packets end before the frames that the header states"

enum wem_codec {
    WEM_UNDECODED,
    WEM_PCM,
    WEM_IMA_ADPCM,
    WEM_PLATINUM_ADPCM,
    WEM_VORBIS,
    WEM_OPUS,
    WEM_OGG_OPUS,
};

enum {
    WEM_FORMAT_SIZE = 66, /* the longest that is read */
    WEM_BLOCK_FRAMES = 1 << 17,
    WEM_SAMPLE_SIZE = 2,
    WEM_MAX_PACKET_FRAMES = 5760, /* that is Opus's; Vorbis has fewer */
    WEM_MAX_OPUS_CHANNELS = 2,
};

struct wem {
    enum wem_codec codec;
    const char *codec_name; /* NULL if it is not known */
    uint16_t codec_number, channels, block_size, bits;
    uint32_t rate, frame_count;
    uint8_t format[WEM_FORMAT_SIZE]; /* the start of that chunk, padded with zeros */
    struct range data, seek, list, loop;
    const char *why_no_sound; /* if it is sound but cannot be decoded; else NULL */
};

/* With `why_no_sound` and no `channels`, not even the header was decoded. */
bool wem_read(struct stream *stream, struct wem *wem, struct error *error);

static inline uint32_t wem_frame_size(const struct wem *wem)
{
    return wem->channels * (uint32_t)WEM_SAMPLE_SIZE;
}

#endif
