#include "nintendo/media/tiling.h"

#include "base/memory.h"
#include "stream/compose.h"

enum {
    TILE_WIDTH = 64,
    TILE_SIZE = TILE_WIDTH * TILE_ROWS,
    RUN_SIZE = 16, /* bytes of a row that stay together */
    PITCH_ALIGNMENT = 32,
};

/* A byte's offset is row_offset plus column_offset. */
static uint64_t row_offset(const struct tiling *tiling, uint64_t y)
{
    if (tiling->stack_height == UNTILED)
        return y * round_up(tiling->row_size, PITCH_ALIGNMENT);
    uint64_t in_stack = y % ((uint64_t)tiling->stack_height * TILE_ROWS);
    return (y - in_stack) * round_up(tiling->row_size, TILE_WIDTH) +
           in_stack / TILE_ROWS * TILE_SIZE + 32 * (y & 6) + 16 * (y & 1);
}

static uint64_t column_offset(const struct tiling *tiling, uint64_t x)
{
    if (tiling->stack_height == UNTILED)
        return x;
    return x / TILE_WIDTH * tiling->stack_height * TILE_SIZE + 8 * (x & 32) + 2 * (x & 16) +
           (x & 15);
}

struct tiling tiling_shrunk(struct tiling tiling)
{
    while (tiling.stack_height > 1 && tiling.rows <= tiling.stack_height / 2 * TILE_ROWS)
        tiling.stack_height /= 2;
    return tiling;
}

uint64_t tiling_used_size(const struct tiling *tiling)
{
    return row_offset(tiling, tiling->rows - 1) + column_offset(tiling, tiling->row_size - 1) + 1;
}

uint64_t tiling_padded_size(const struct tiling *tiling)
{
    uint64_t stack_rows = MAX((uint64_t)tiling->stack_height * TILE_ROWS, 1);
    return row_offset(tiling, round_up(tiling->rows, stack_rows));
}

void tiling_to_rows(const struct tiling *tiling, const uint8_t *tiled, uint8_t *rows)
{
    const struct tiling local = *tiling; /* a copy, so that the writes cannot alias it */
    size_t rest = local.row_size % RUN_SIZE;
    size_t whole = local.row_size - rest;
    for (uint32_t y = 0; y < local.rows; y++, rows += local.row_size) {
        const uint8_t *row = tiled + row_offset(&local, y);
        for (size_t x = 0; x < whole; x += RUN_SIZE)
            memcpy(rows + x, row + column_offset(&local, x), RUN_SIZE);
        if (rest > 0)
            memcpy(rows + whole, row + column_offset(&local, whole), rest);
    }
}

struct stream *tiling_stream(struct cache *cache, const struct tiling *tiling, struct stream *file,
                             struct range range, const struct block_codec *codec,
                             struct error *error)
{
    SCOPED_STREAM struct stream *stored = stream_slice(file, range.offset, range.size, error);
    struct tiling *state = stored ? memory_zeroed_or_error(1, sizeof *state, error) : NULL;
    struct stream *rows = NULL;
    if (state) {
        *state = *tiling;
        uint64_t size = (uint64_t)tiling->row_size * tiling->rows;
        rows = block_stream_single(cache, stored, size, codec, state, error);
    }
    return rows;
}
