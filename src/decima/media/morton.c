#include "decima/media/morton.h"

#include "base/memory.h"
#include "stream/blocks.h"

/* Which bits of a position come from each. Once the shorter side runs out, the other has all. */
static void share_bits(const struct morton_surface *surface, size_t *of_x, size_t *of_y)
{
    size_t bit = 1;
    *of_x = *of_y = 0;
    for (uint32_t side = 1; side < MAX(surface->width, surface->height); side *= 2) {
        if (side < surface->width) {
            *of_x |= bit;
            bit <<= 1;
        }
        if (side < surface->height) {
            *of_y |= bit;
            bit <<= 1;
        }
    }
}

/* Adds one to a number whose bits are spread over `mask`. */
static size_t next_within(size_t spread, size_t mask)
{
    return (spread - mask) & mask;
}

static bool reorder(const struct block_job *job, struct error *error)
{
    (void)error;
    const struct morton_surface *surface = job->state;
    size_t of_x, of_y;
    share_bits(surface, &of_x, &of_y);
    uint8_t *out = job->out;
    for (size_t row = 0, y = 0; row < surface->height; row++, y = next_within(y, of_y)) {
        for (size_t column = 0, x = 0; column < surface->width;
             column++, x = next_within(x, of_x)) {
            const uint8_t *pixel = job->stored.data + (x | y) * RGBA_SIZE;
            for (size_t channel = 0; channel < RGBA_SIZE; channel++)
                *out++ = pixel[surface->byte_of_channel[channel]];
        }
    }
    return true;
}

struct stream *morton_to_rows(struct cache *cache, struct stream *stored,
                              const struct morton_surface *surface, struct error *error)
{
    static const struct block_codec codec = {.decode = reorder, .free_state = free};
    struct morton_surface *state = memory_zeroed_or_error(1, sizeof *state, error);
    if (!state)
        return NULL;
    *state = *surface;
    return block_stream_single(cache, stored, stored->size, &codec, state, error);
}
