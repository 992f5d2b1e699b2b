#include "decima/media/morton.h"

#include "base/memory.h"
#include "stream/blocks.h"

/* Which bits of a pixel's index come from x and from y. The longer side gets the top bits. */
static void make_masks(const struct morton_surface *surface, size_t *x_mask, size_t *y_mask)
{
    size_t bit = 1;
    *x_mask = *y_mask = 0;
    for (uint32_t side = 1; side < MAX(surface->width, surface->height); side *= 2) {
        if (side < surface->width) {
            *x_mask |= bit;
            bit <<= 1;
        }
        if (side < surface->height) {
            *y_mask |= bit;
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
    size_t x_mask, y_mask;
    make_masks(surface, &x_mask, &y_mask);
    uint8_t *out = job->out;
    for (size_t row = 0, y = 0; row < surface->height; row++, y = next_within(y, y_mask)) {
        for (size_t column = 0, x = 0; column < surface->width;
             column++, x = next_within(x, x_mask)) {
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
