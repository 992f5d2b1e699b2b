#include "media/scanlines.h"

#include "base/memory.h"
#include "media/pixels.h"

static enum channel_source source_of_letter(char letter)
{
    return (enum channel_source)(CHANNEL_RED + channel_of_letter(letter));
}

/* As on a GPU, a missing colour channel reads as 0, and missing alpha as 1. */
static enum channel_source resolve(const struct image *image, size_t channel)
{
    const char *stored = pixel_layout_of(image->format)->channels;
    enum channel_source source = image->channels[channel];
    if (source == CHANNEL_USUAL && strlen(stored) == 1)
        return channel == ALPHA ? CHANNEL_ONE : source_of_letter(stored[0]);
    if (source == CHANNEL_USUAL)
        source = (enum channel_source)(CHANNEL_RED + channel);
    for (; *stored != '\0'; stored++) {
        if (source_of_letter(*stored) == source)
            return source;
    }
    return source == CHANNEL_ALPHA || source == CHANNEL_ONE ? CHANNEL_ONE : CHANNEL_ZERO;
}

struct scanlines scanlines_of(const struct image *image)
{
    struct scanlines lines = {image->format, image->is_srgb, image->width};
    enum channel_source *samples = lines.samples;
    for (size_t channel = RED; channel <= BLUE; channel++)
        samples[channel] = resolve(image, channel);
    bool is_grey = samples[RED] == samples[GREEN] && samples[RED] == samples[BLUE];
    lines.sample_count = is_grey ? 1 : BLUE + 1;
    if (resolve(image, ALPHA) != CHANNEL_ONE)
        samples[lines.sample_count++] = resolve(image, ALPHA);
    lines.line_size = 1 + lines.sample_count * lines.width;
    return lines;
}

static void pick_samples(const struct scanlines *lines, const uint8_t *rgba, uint8_t *out)
{
    static const enum channel_source all[] = {CHANNEL_RED, CHANNEL_GREEN, CHANNEL_BLUE,
                                              CHANNEL_ALPHA};
    size_t width = lines->width;
    size_t step = lines->sample_count;
    if (memcmp(lines->samples, all, sizeof all) == 0) {
        memcpy(out, rgba, width * RGBA_SIZE);
        return;
    }
    for (size_t sample = 0; sample < step; sample++) {
        enum channel_source source = lines->samples[sample];
        bool is_stored = source <= CHANNEL_ALPHA;
        const uint8_t constant = source == CHANNEL_ONE ? UINT8_MAX : 0;
        const uint8_t *from = is_stored ? rgba + (source - CHANNEL_RED) : &constant;
        size_t from_step = is_stored ? RGBA_SIZE : 0;
        for (size_t x = 0; x < width; x++)
            out[x * step + sample] = from[x * from_step];
    }
}

bool scanlines_write(const struct scanlines *lines, const uint8_t *stored, size_t count,
                     uint8_t *out, struct error *error)
{
    const struct pixel_layout *layout = pixel_layout_of(lines->format);
    size_t elements = (lines->width - 1) / layout->element_width + 1;
    size_t rgba_row_size = elements * layout->element_width * RGBA_SIZE;
    SCOPED_FREE uint8_t *rgba = memory_new(rgba_row_size * layout->element_height);
    if (!rgba)
        return error_no_memory(error);
    for (size_t y = 0; y < count; y++, out += lines->line_size) {
        size_t within = y % layout->element_height;
        if (within == 0) {
            if (!pixels_decode(lines->format, lines->is_srgb, stored, elements, rgba, error))
                return false;
            stored += elements * layout->element_size;
        }
        out[0] = 0;
        pick_samples(lines, rgba + within * rgba_row_size, out + 1);
    }
    return true;
}
