/* A map or a grid of terrain, whose cells become the samples of a PNG unchanged. */
#ifndef MEDIA_GRID_H
#define MEDIA_GRID_H

#include "base/cursor.h"
#include "media/image.h"

enum grid_samples {
    GRID_GREY,
    GRID_GREY_16, /* big-endian */
    GRID_RGB,
    GRID_LABELS, /* bytes that only tell areas apart, so each gets a colour of its own */
};

/* A reader may make this the first member of a struct of plain data, for `write_row` to use. */
struct grid {
    uint32_t width, height;
    enum grid_samples samples;
    /* Called from any thread, with a cursor over the source. */
    void (*write_row)(const struct grid *grid, struct cursor *in, uint32_t y, uint8_t *out);
};

/* NULL if it can be a picture, or else why not. */
static inline const char *grid_check(const struct grid *grid)
{
    if (grid->width == 0 || grid->height == 0)
        return "it has no cells";
    return grid->width > MAX_IMAGE_SIDE || grid->height > MAX_IMAGE_SIDE
               ? "a side passes the limit for a picture"
               : NULL;
}

#endif
