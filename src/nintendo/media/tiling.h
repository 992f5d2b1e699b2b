/*
 * How the Switch's Tegra stores a surface ("block-linear"). Memory is made of 512-byte tiles, 64
 * bytes wide and 8 rows high. Tiles are stacked, and the stacks run left to right, then downwards.
 * A row is one of elements: compressed blocks, or the pixels of a plain format.
 */
#ifndef NINTENDO_MEDIA_TILING_H
#define NINTENDO_MEDIA_TILING_H

#include "format/view.h"
#include "stream/blocks.h"

enum {
    UNTILED = 0, /* as a stack height: plain rows, each padded to 32 bytes */
    TILE_ROWS = 8,
};

struct tiling {
    uint32_t row_size, rows; /* neither is 0 */
    uint32_t stack_height;   /* in tiles: a power of two */
};

/* Halves the stacks for as long as they still hold all rows, as is done for the smaller mips. */
struct tiling tiling_shrunk(struct tiling tiling);

/* Up to the last byte that holds a pixel. */
uint64_t tiling_used_size(const struct tiling *tiling);
/* With whole stacks. */
uint64_t tiling_padded_size(const struct tiling *tiling);

/* `tiled` has the used size. `rows` takes them without padding. */
void tiling_to_rows(const struct tiling *tiling, const uint8_t *tiled, uint8_t *rows);

/* Decodes a range of `file` to rows. The codec's state is a copy of `tiling`, which it frees. */
struct stream *tiling_stream(struct cache *cache, const struct tiling *tiling, struct stream *file,
                             struct range range, const struct block_codec *codec,
                             struct error *error);

#endif
