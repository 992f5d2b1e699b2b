/*
 * A texture, independent of any game. A reader fills one in from a header and passes it to
 * dds_stream or png_stream, whose streams read pixels only on demand.
 */
#ifndef MEDIA_IMAGE_H
#define MEDIA_IMAGE_H

#include "media/pixel_format.h"
#include "stream/stream.h"

enum {
    MAX_IMAGE_SIDE = 16384,
    MAX_IMAGE_LAYERS = 2048, /* also the greatest depth */
    MAX_IMAGE_MIPS = 15,
    CUBE_FACES = 6,
};

/* Where a channel of the picture comes from. */
enum channel_source {
    CHANNEL_USUAL, /* the channel of the same name; a format with only one is shown as grey */
    CHANNEL_RED,
    CHANNEL_GREEN,
    CHANNEL_BLUE,
    CHANNEL_ALPHA,
    CHANNEL_ZERO,
    CHANNEL_ONE,
};

struct image {
    enum pixel_format format;
    bool is_srgb;
    bool is_cube;
    uint32_t width, height;
    uint32_t depth;  /* above 1 for a volume; 0 counts as 1 */
    uint32_t layers; /* each face of a cube is one; 0 counts as 1 */
    uint32_t mips;   /* 0 counts as 1; any beyond 1 by 1 pixel are ignored */
    enum channel_source channels[RGBA_SIZE]; /* of red, green, blue and alpha; a DDS has none */

    /*
     * One mip of one layer: rows of elements from the top with no padding, slice after slice.
     * Bytes beyond image_mip's `size` are ignored. It should decode only when it is read.
     *
     * This is called only during dds_stream and png_stream, after image_check has passed, so
     * `source` may be on the stack. NULL is an error.
     */
    struct stream *(*open_surface)(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error);
    const void *source;
};

/* The dimensions of one mip of one layer. */
struct mip {
    uint32_t width, height, depth; /* in pixels */
    uint32_t row_size;             /* bytes in a row of elements */
    uint32_t rows;                 /* of elements, in one slice */
    uint64_t size;
};

/* Reports a format error unless the format is known and the dimensions are within the limits. */
bool image_check(const struct image *image, struct error *error);

/* These need an image that has passed image_check. */
struct mip image_mip(const struct image *image, uint32_t mip);
uint32_t image_mip_count(const struct image *image);
uint32_t image_layer_count(const struct image *image);

/* Leaves out the `count` largest mips, fewer than there are. Those left are numbered from 0. */
void image_drop_mips(struct image *image, uint32_t count);

/* What `open_surface` gives, cut to its exact size. */
struct stream *image_surface(const struct image *image, uint32_t layer, uint32_t mip,
                             struct error *error);

#endif
