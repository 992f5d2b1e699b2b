/* The PS2's pixels: colours in rows, or values of 4 or 8 bits in its graphics chip's order. */
#ifndef DECIMA_MEDIA_PS2_PIXELS_H
#define DECIMA_MEDIA_PS2_PIXELS_H

#include "media/image.h"

struct cache;

/* What the value of a pixel stands for. */
enum ps2_meaning {
    PS2_COLOUR, /* red, green, blue, and alpha if it has 32 bits */
    PS2_INDEX,
    PS2_ALPHA, /* of white */
    PS2_GREY,
};

struct ps2_surface {
    uint32_t width, height;
    unsigned bits; /* of a pixel */
    enum ps2_meaning meaning;
    struct stream *palette; /* for PS2_INDEX: RGBA for each value, as stored */
};

uint64_t ps2_stored_size(const struct ps2_surface *surface);

/* False if the chip's order would reach beyond a surface of that size. */
bool ps2_has_known_order(const struct ps2_surface *surface);

/* `stored` has exactly the surface's pixels, in a known order. The result is rows of RGBA. */
struct stream *ps2_pixels_to_rows(struct cache *cache, struct stream *stored,
                                  const struct ps2_surface *surface, struct error *error);

#endif
