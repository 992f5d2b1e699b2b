/*
 * A BC7 block is 128 bits, read from the lowest: its mode in unary, then in the widths that the
 * mode gives: a partition, a rotation, a selector, the endpoints channel by channel, their extra
 * low bits, and one or two sets of indices that blend each pixel between its subset's endpoints.
 */
#include <limits.h>

#include "base/bytes.h"
#include "media/bptc.h"

enum {
    MODE_COUNT = 8,
    LANE_BITS = 16,
};

/* A colour is held with 16 bits to each channel, so that one product blends all four. */
#define EVERY_LANE UINT64_C(0x0001000100010001)
#define ALPHA_LANE (UINT64_C(0xFFFF) << LANE_BITS * ALPHA)

enum low_bits {
    LOW_NONE,
    LOW_PER_SUBSET,
    LOW_PER_ENDPOINT,
};

struct mode {
    uint8_t subsets;
    uint8_t partition_bits, rotation_bits, selector_bits;
    uint8_t colour_bits, alpha_bits;
    uint8_t index_bits, second_index_bits;
    enum low_bits low_bits;
};

static const struct mode modes[MODE_COUNT] = {
    {3, 4, 0, 0, 4, 0, 3, 0, LOW_PER_ENDPOINT}, {2, 6, 0, 0, 6, 0, 3, 0, LOW_PER_SUBSET},
    {3, 6, 0, 0, 5, 0, 2, 0, LOW_NONE},         {2, 6, 0, 0, 7, 0, 2, 0, LOW_PER_ENDPOINT},
    {1, 0, 2, 1, 5, 6, 2, 3, LOW_NONE},         {1, 0, 2, 0, 7, 8, 2, 2, LOW_NONE},
    {1, 0, 0, 0, 7, 7, 4, 0, LOW_PER_ENDPOINT}, {2, 6, 0, 0, 5, 5, 2, 0, LOW_PER_ENDPOINT},
};

/* To 8 bits: the top bits of each lane are repeated below it. */
static inline uint64_t widen(uint64_t colour, unsigned bits)
{
    colour <<= CHAR_BIT - bits;
    return (colour | colour >> bits) & EVERY_LANE * UINT8_MAX;
}

static inline void read_endpoints(struct bptc_bits *bits, const struct mode *mode,
                                  uint64_t *endpoints)
{
    unsigned count = 2U * mode->subsets;
    for (unsigned channel = 0; channel < RGBA_SIZE; channel++) {
        unsigned width = channel == ALPHA ? mode->alpha_bits : mode->colour_bits;
        uint64_t values = bptc_take(bits, width * count);
        for (unsigned i = 0; i < count; i++, values >>= width)
            endpoints[i] |= (values & ((1U << width) - 1)) << LANE_BITS * channel;
    }
    unsigned extra = mode->low_bits != LOW_NONE;
    uint64_t low_bit = 0;
    for (unsigned i = 0; i < count; i++) {
        if (mode->low_bits != LOW_PER_SUBSET || i % 2 == 0)
            low_bit = bptc_take(bits, extra);
        uint64_t colour = endpoints[i] << extra | low_bit * EVERY_LANE;
        uint64_t alpha = mode->alpha_bits > 0 ? widen(colour & ALPHA_LANE, mode->alpha_bits + extra)
                                              : EVERY_LANE * UINT8_MAX;
        endpoints[i] =
            widen(colour & ~ALPHA_LANE, mode->colour_bits + extra) | (alpha & ALPHA_LANE);
    }
}

static inline void blend(const uint64_t *endpoints, uint32_t subsets, uint64_t indices,
                         unsigned width, struct bc_tile *tile)
{
    for (size_t i = 0; i < BC_PIXELS; i++, subsets >>= 2, indices >>= width) {
        const uint64_t *ends = &endpoints[2 * (subsets & 3)];
        unsigned weight = bptc_weights[width][indices & ((1U << width) - 1)];
        uint64_t sum = ends[0] * (FULL_WEIGHT - weight) + ends[1] * weight;
        uint64_t lanes = (sum + EVERY_LANE * (FULL_WEIGHT / 2)) >> WEIGHT_BITS;
        lanes &= EVERY_LANE * UINT8_MAX;
        lanes |= lanes >> CHAR_BIT;
        uint64_t packed = (lanes & UINT16_MAX) | lanes >> 2 * LANE_BITS << LANE_BITS;
        store_u32(tile->pixels[i], (uint32_t)packed, ORDER_LITTLE);
    }
}

/* Alpha has its own indices. The rotation may then swap it with another channel. */
static void merge_alpha(const struct bc_tile *colours, const struct bc_tile *alphas,
                        size_t rotation, struct bc_tile *tile)
{
    size_t swapped = rotation > 0 ? rotation - 1 : ALPHA;
    *tile = *colours;
    for (size_t i = 0; i < BC_PIXELS; i++) {
        tile->pixels[i][ALPHA] = colours->pixels[i][swapped];
        tile->pixels[i][swapped] = alphas->pixels[i][ALPHA];
    }
}

void bc7_decode(const uint8_t *block, struct bc_tile *tile)
{
    if (block[0] == 0) { /* reserved, and defined as transparent black */
        *tile = (struct bc_tile){0};
        return;
    }
    unsigned number = (unsigned)__builtin_ctz(block[0]);
    const struct mode *mode = &modes[number];
    struct bptc_bits bits = bptc_bits_of(block);
    bptc_take(&bits, number + 1);
    struct bptc_partition partition =
        bptc_partitions[mode->subsets - 1][bptc_take(&bits, mode->partition_bits)];
    size_t rotation = (size_t)bptc_take(&bits, mode->rotation_bits);
    size_t selector = (size_t)bptc_take(&bits, mode->selector_bits);
    uint64_t endpoints[2 * MAX_SUBSETS] = {0};
    read_endpoints(&bits, mode, endpoints);

    uint64_t indices = bptc_read_indices(&bits, mode->index_bits, mode->subsets, partition.anchors);
    blend(endpoints, partition.subsets, indices, mode->index_bits, tile);
    if (mode->second_index_bits == 0)
        return;
    struct bc_tile blends[2] = {*tile};
    indices = bptc_read_indices(&bits, mode->second_index_bits, mode->subsets, partition.anchors);
    blend(endpoints, partition.subsets, indices, mode->second_index_bits, &blends[1]);
    merge_alpha(&blends[selector], &blends[1 - selector], rotation, tile);
}
