#include "decima/media/ps4_tiles.h"

#include "base/memory.h"
#include "stream/blocks.h"

enum {
    TILE_SIDE = 8,
    TILE_ROW_ALIGNMENT = 256, /* bytes; only the smallest elements need padding for it */
};

struct tiled_surface {
    uint32_t element_size;
    uint32_t columns, rows; /* of elements */
    uint32_t tile_rows;
    uint32_t tile_row_size; /* bytes */
};

static struct tiled_surface tiled_layout(const struct image *image, uint32_t mip)
{
    struct mip level = image_mip(image, mip);
    uint32_t element_size = pixel_layout_of(image->format)->element_size;
    uint32_t columns = level.row_size / element_size;
    uint32_t size = (uint32_t)round_up(columns, TILE_SIDE) * TILE_SIDE * element_size;
    size = (uint32_t)round_up(size, TILE_ROW_ALIGNMENT);
    uint32_t tile_rows = (level.rows + TILE_SIDE - 1) / TILE_SIDE;
    return (struct tiled_surface){element_size, columns, level.rows, tile_rows, size};
}

uint64_t ps4_tiled_size(const struct image *image, uint32_t mip)
{
    struct tiled_surface surface = tiled_layout(image, mip);
    return (uint64_t)surface.tile_rows * surface.tile_row_size;
}

/* A block is one row of tiles. */
static bool reorder(const struct block_job *job, struct error *error)
{
    (void)error;
    static const uint8_t spread[TILE_SIDE] = {0, 1, 4, 5, 16, 17, 20, 21};
    const struct tiled_surface *surface = job->state;
    size_t size = surface->element_size;
    uint8_t *out = job->out;
    for (size_t y = 0; out < job->out + job->block->size; y++) {
        for (size_t x = 0; x < surface->columns; x++) {
            size_t number =
                x / TILE_SIDE * TILE_SIDE * TILE_SIDE + spread[x % TILE_SIDE] + 2U * spread[y];
            out = mempcpy(out, job->stored.data + number * size, size);
        }
    }
    return true;
}

struct stream *ps4_tiles_to_rows(struct cache *cache, struct stream *stored,
                                 const struct image *image, uint32_t mip, struct error *error)
{
    static const struct block_codec codec = {.decode = reorder, .free_state = free};
    struct tiled_surface layout = tiled_layout(image, mip);
    struct block_table table = {stored, .count = layout.tile_rows, &codec,
                                .state_size = sizeof layout};
    if (!block_table_allocate(&table, error))
        return NULL;
    const struct tiled_surface *surface = memcpy(table.state, &layout, sizeof layout);
    for (uint32_t i = 0; i < table.count; i++) {
        uint32_t rows = MIN(surface->rows - i * TILE_SIDE, TILE_SIDE);
        table.blocks[i] = (struct block){.stored_offset = (uint64_t)i * surface->tile_row_size,
                                         .stored_size = surface->tile_row_size,
                                         .size = rows * surface->columns * surface->element_size};
    }
    return block_stream_new(cache, &table, error);
}
