#include "decima/media/ps2_pixels.h"

#include "base/memory.h"
#include "media/levels.h"
#include "stream/blocks.h"

enum {
    GROUP_WIDTH = 16, /* a narrower surface is in rows */
    GROUP_HEIGHT = 4, /* the rows whose pixels are mixed */
    BAND_HEIGHT = 16 * GROUP_HEIGHT,
    NIBBLE_BITS = 4,
    MAX_COLOURS = 1 << CHAR_BIT,
};

static uint64_t size_of_rows(const struct ps2_surface *surface, uint32_t rows)
{
    return ((uint64_t)surface->width * rows * surface->bits + CHAR_BIT - 1) / CHAR_BIT;
}

uint64_t ps2_stored_size(const struct ps2_surface *surface)
{
    return size_of_rows(surface, surface->height);
}

static bool is_swizzled(const struct ps2_surface *surface)
{
    return surface->meaning != PS2_COLOUR && surface->width >= GROUP_WIDTH;
}

bool ps2_has_known_order(const struct ps2_surface *surface)
{
    return !is_swizzled(surface) ||
           (surface->width % GROUP_WIDTH == 0 && surface->height % GROUP_HEIGHT == 0);
}

static size_t bit_of(size_t number, unsigned bit)
{
    return number >> bit & 1;
}

/*
 * Rows y and y + 2 of a group are stored as one of twice the width. In it, 16 pixels of each make 8
 * runs of 4, and one of the two rows starts at the fifth run.
 */
static size_t swizzled_position(size_t x, size_t y, size_t width)
{
    size_t double_row = y / GROUP_HEIGHT * 2 + bit_of(y, 0);
    size_t run = (x + 4 * (bit_of(y, 1) ^ bit_of(y, 2))) % 8;
    return 2 * (double_row * width + x / GROUP_WIDTH * GROUP_WIDTH) + 4 * run + 2 * bit_of(x, 3) +
           bit_of(y, 1);
}

/* A palette of 256 colours is stored with bits 3 and 4 of the index exchanged. */
static size_t palette_position(size_t index, unsigned bits)
{
    bool moves = bits == CHAR_BIT && bit_of(index, 3) != bit_of(index, 4);
    return moves ? index ^ (1U << 3 | 1U << 4) : index;
}

/* The colour of each value. */
static bool find_colours(const struct ps2_surface *surface, uint8_t colours[][RGBA_SIZE],
                         struct error *error)
{
    uint8_t palette[MAX_COLOURS][RGBA_SIZE];
    size_t count = (size_t)1 << surface->bits;
    if (surface->meaning == PS2_INDEX &&
        !stream_read(surface->palette, 0, palette, count * RGBA_SIZE, error))
        return false;
    for (unsigned value = 0; value < count; value++) {
        if (surface->meaning == PS2_INDEX) {
            memcpy(colours[value], palette[palette_position(value, surface->bits)], RGBA_SIZE);
            continue;
        }
        uint8_t level = level_of_repeated(value, surface->bits);
        memset(colours[value], surface->meaning == PS2_GREY ? level : UINT8_MAX, RGBA_SIZE);
        colours[value][ALPHA] = surface->meaning == PS2_ALPHA ? level : UINT8_MAX;
    }
    return true;
}

/* The low nibble of a byte comes first. */
static size_t value_at(const uint8_t *stored, size_t position, unsigned bits)
{
    if (bits == CHAR_BIT)
        return stored[position];
    return (size_t)stored[position / 2] >> position % 2 * NIBBLE_BITS & ((1U << NIBBLE_BITS) - 1);
}

static bool look_up_values(const struct block_job *job, struct error *error)
{
    const struct ps2_surface *surface = job->state;
    uint8_t colours[MAX_COLOURS][RGBA_SIZE];
    if (!find_colours(surface, colours, error))
        return false;
    size_t width = surface->width;
    uint8_t *out = job->out;
    for (size_t y = 0; out < job->out + job->block->size; y++) {
        for (size_t x = 0; x < width; x++) {
            size_t position = is_swizzled(surface) ? swizzled_position(x, y, width) : y * width + x;
            out = mempcpy(out, colours[value_at(job->stored.data, position, surface->bits)],
                          RGBA_SIZE);
        }
    }
    return true;
}

static bool decode_band(const struct block_job *job, struct error *error)
{
    const struct ps2_surface *surface = job->state;
    if (surface->meaning != PS2_COLOUR)
        return look_up_values(job, error);
    size_t pixel_size = surface->bits / CHAR_BIT;
    memset(job->out, UINT8_MAX, job->block->size);
    for (size_t i = 0; i < job->block->size / RGBA_SIZE; i++)
        memcpy(job->out + i * RGBA_SIZE, job->stored.data + i * pixel_size, pixel_size);
    return true;
}

static void free_surface(void *state)
{
    SCOPED_FREE struct ps2_surface *surface = state;
    stream_release(surface->palette);
}

struct stream *ps2_pixels_to_rows(struct cache *cache, struct stream *stored,
                                  const struct ps2_surface *surface, struct error *error)
{
    static const struct block_codec codec = {.decode = decode_band, .free_state = free_surface};
    struct block_table table = {stored, .count = (surface->height - 1) / BAND_HEIGHT + 1, &codec,
                                .state_size = sizeof *surface};
    if (!block_table_allocate(&table, error))
        return NULL;
    memcpy(table.state, surface, sizeof *surface);
    if (surface->palette)
        stream_retain(surface->palette);
    for (uint32_t i = 0; i < table.count; i++) {
        uint32_t rows = MIN(surface->height - i * BAND_HEIGHT, BAND_HEIGHT);
        table.blocks[i] = (struct block){.stored_offset = size_of_rows(surface, i * BAND_HEIGHT),
                                         .stored_size = (uint32_t)size_of_rows(surface, rows),
                                         .size = rows * surface->width * RGBA_SIZE};
    }
    return block_stream_new(cache, &table, error);
}
