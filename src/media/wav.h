/* Samples as a WAV file. */
#ifndef MEDIA_WAV_H
#define MEDIA_WAV_H

#include "stream/stream.h"

struct pcm_format {
    uint32_t rate;
    uint16_t channels;
    uint16_t bits; /* 8 (unsigned), or 16, 24 or 32 (signed, little-endian) */
    bool is_float;
};

/* `samples` are interleaved; an incomplete last frame is left out. NULL is an error. */
struct stream *wav_stream(const struct pcm_format *format, struct stream *samples,
                          struct error *error);

#endif
