#include "media/image.h"

#include <inttypes.h>

#include "base/memory.h"
#include "stream/compose.h"

static bool is_side(uint32_t pixels)
{
    return pixels > 0 && pixels <= MAX_IMAGE_SIDE;
}

bool image_check(const struct image *image, struct error *error)
{
    if (image->format == PIXELS_UNKNOWN)
        return format_error(error, NO_OFFSET, "the pixel format is not known");
    if (!is_side(image->width) || !is_side(image->height))
        return format_error(error, NO_OFFSET,
                            "a picture of %" PRIu32 " by %" PRIu32
                            " pixels is empty or passes the limit of %d a side",
                            image->width, image->height, MAX_IMAGE_SIDE);
    if (MAX(image->layers, image->depth) > MAX_IMAGE_LAYERS)
        return format_error(error, NO_OFFSET, "%" PRIu32 " layers pass the limit of %d",
                            MAX(image->layers, image->depth), MAX_IMAGE_LAYERS);
    if (image->depth > 1 && image->layers > 1)
        return format_error(error, NO_OFFSET, "a volume cannot have layers");
    if (image->is_cube && image_layer_count(image) % CUBE_FACES != 0)
        return format_error(error, NO_OFFSET, "%" PRIu32 " faces do not make whole cubes",
                            image->layers);
    return true;
}

static uint32_t halved(uint32_t side, uint32_t times)
{
    return times < MAX_IMAGE_MIPS ? MAX(side >> times, 1) : 1;
}

struct mip image_mip(const struct image *image, uint32_t mip)
{
    const struct pixel_layout *layout = pixel_layout_of(image->format);
    struct mip level = {
        .width = halved(image->width, mip),
        .height = halved(image->height, mip),
        .depth = halved(image->depth, mip),
    };
    uint32_t columns = (level.width - 1) / layout->element_width + 1;
    level.row_size = columns * layout->element_size;
    level.rows = (level.height - 1) / layout->element_height + 1;
    level.size = (uint64_t)level.row_size * level.rows * level.depth;
    return level;
}

uint32_t image_mip_count(const struct image *image)
{
    uint32_t longest = MAX(MAX(image->width, image->height), image->depth);
    uint32_t count = 1;
    while (count < image->mips && longest >> count > 0)
        count++;
    return count;
}

uint32_t image_layer_count(const struct image *image)
{
    return MAX(image->layers, 1);
}

void image_drop_mips(struct image *image, uint32_t count)
{
    image->width = halved(image->width, count);
    image->height = halved(image->height, count);
    image->depth = halved(image->depth, count);
    image->mips -= count;
}

struct stream *image_surface(const struct image *image, uint32_t layer, uint32_t mip,
                             struct error *error)
{
    uint64_t size = image_mip(image, mip).size;
    struct stream *stored = image->open_surface(image, layer, mip, error);
    if (!stored || stored->size == size)
        return stored;
    struct stream *surface = NULL;
    if (stored->size < size)
        format_error(error, NO_OFFSET, "mip %" PRIu32 " has %" PRIu64 " of its %" PRIu64 " bytes",
                     mip, stored->size, size);
    else if ((surface = stream_slice(stored, 0, size, error)))
        surface->footprint += stored->footprint;
    stream_release(stored);
    return surface;
}
