/* The PS4's order of elements: rows of tiles of 8 by 8, with Morton order within each tile. */
#ifndef DECIMA_MEDIA_PS4_TILES_H
#define DECIMA_MEDIA_PS4_TILES_H

#include "media/image.h"

struct cache;

/* The stored size of one flat mip, padding included. */
uint64_t ps4_tiled_size(const struct image *image, uint32_t mip);

/* `stored` has that size. The result is the mip in rows. */
struct stream *ps4_tiles_to_rows(struct cache *cache, struct stream *stored,
                                 const struct image *image, uint32_t mip, struct error *error);

#endif
