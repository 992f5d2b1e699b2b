/* The PS3's pixel order (Morton order): a pixel's index interleaves the bits of x and y. */
#ifndef DECIMA_MEDIA_MORTON_H
#define DECIMA_MEDIA_MORTON_H

#include "media/image.h"

struct cache;

struct morton_surface {
    uint32_t width, height;             /* powers of two */
    uint8_t byte_of_channel[RGBA_SIZE]; /* offsets of R, G, B and A in a stored pixel */
};

/* `stored` has exactly the surface's pixels, of 4 bytes each. The result is rows of RGBA. */
struct stream *morton_to_rows(struct cache *cache, struct stream *stored,
                              const struct morton_surface *surface, struct error *error);

#endif
