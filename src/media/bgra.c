#include "media/bgra.h"

#include "base/memory.h"

struct swapped {
    struct stream stream;
    struct stream *rgba;
};

/* Goes by whole pixels, since a range may start or end within one. */
static bool read_swapped(struct stream *stream, uint64_t offset, void *to, size_t size,
                         struct error *error)
{
    struct stream *rgba = ((struct swapped *)stream)->rgba;
    size_t skipped = offset % RGBA_SIZE;
    size_t whole = round_up(skipped + size, RGBA_SIZE);
    SCOPED_FREE uint8_t *pixels = memory_new(whole);
    if (!pixels)
        return error_no_memory(error);
    if (!stream_read(rgba, offset - skipped, pixels, whole, error))
        return false;
    for (uint8_t *pixel = pixels; pixel < pixels + whole; pixel += RGBA_SIZE) {
        uint8_t red = pixel[RED];
        pixel[RED] = pixel[BLUE];
        pixel[BLUE] = red;
    }
    memcpy(to, pixels + skipped, size);
    return true;
}

static void destroy_swapped(struct stream *stream)
{
    stream_release(((struct swapped *)stream)->rgba);
}

static struct stream *open_surface(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error)
{
    static const struct stream_type type = {.read = read_swapped, .destroy = destroy_swapped};
    SCOPED_STREAM struct stream *rgba = image_surface(image->source, layer, mip, error);
    struct swapped *swapped = rgba ? stream_new(&type, sizeof *swapped, rgba->size, error) : NULL;
    if (!swapped)
        return NULL;
    swapped->rgba = stream_retain(rgba);
    swapped->stream.footprint += rgba->footprint;
    return &swapped->stream;
}

struct image image_as_bgra(const struct image *rgba)
{
    struct image bgra = *rgba;
    bgra.format = PIXELS_BGRA8;
    bgra.open_surface = open_surface;
    bgra.source = rgba;
    return bgra;
}
