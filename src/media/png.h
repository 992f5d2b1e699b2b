/* PNG files, made band by band as they are read. */
#ifndef MEDIA_PNG_H
#define MEDIA_PNG_H

#include "media/grid.h"
#include "media/image.h"

struct cache;

/* The largest mip of the first layer or slice, in 8 bits a channel. */
struct stream *png_stream(struct cache *cache, const struct image *image, struct error *error);

/* Keeps a copy of the `size` bytes at `grid`. It must pass grid_check. */
struct stream *png_stream_of_grid(struct cache *cache, const struct grid *grid, size_t size,
                                  struct stream *source, struct error *error);

#endif
