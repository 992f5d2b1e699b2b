/* Rows of pixels as a PNG holds them: a zero byte for "not filtered", then 8-bit samples. */
#ifndef MEDIA_SCANLINES_H
#define MEDIA_SCANLINES_H

#include "media/image.h"

struct scanlines {
    enum pixel_format format;
    bool is_srgb;
    uint32_t width;
    /* Grey or red, green and blue; then alpha unless it is always one. None is CHANNEL_USUAL. */
    enum channel_source samples[RGBA_SIZE];
    size_t sample_count;
    size_t line_size;
};

/* Uses as few samples as can show the image. */
struct scanlines scanlines_of(const struct image *image);

/* Writes `count` lines from `stored`, which starts at a row of elements and has all they need. */
bool scanlines_write(const struct scanlines *lines, const uint8_t *stored, size_t count,
                     uint8_t *out, struct error *error);

#endif
