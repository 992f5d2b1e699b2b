/*
 * What BC6H and BC7 share. A block is 128 bits, read from the lowest. A partition puts each pixel
 * in a subset, and the pixel's index picks a weight that blends the two endpoints of that subset.
 */
#ifndef MEDIA_BPTC_H
#define MEDIA_BPTC_H

#include "base/bytes.h"
#include "media/bc.h"

enum {
    MAX_SUBSETS = 3,
    PARTITION_COUNT = 64,
    MAX_INDEX_BITS = 4,
    WEIGHT_BITS = 6,
    FULL_WEIGHT = 1 << WEIGHT_BITS,
};

struct bptc_partition {
    uint32_t subsets; /* two bits for each pixel */
    uint16_t anchors; /* a bit for each pixel whose index is stored without its top bit */
};

/* By the number of subsets, less one. */
extern const struct bptc_partition bptc_partitions[MAX_SUBSETS][PARTITION_COUNT];
/* By the width of the index. */
extern const uint8_t bptc_weights[MAX_INDEX_BITS + 1][1 << MAX_INDEX_BITS];

struct bptc_bits {
    uint64_t low, high;
};

static inline struct bptc_bits bptc_bits_of(const uint8_t *block)
{
    return (struct bptc_bits){load_u64(block, ORDER_LITTLE), load_u64(block + 8, ORDER_LITTLE)};
}

/* Up to 63 at a time. */
static inline uint64_t bptc_take(struct bptc_bits *bits, unsigned count)
{
    uint64_t value = bits->low & (((uint64_t)1 << count) - 1);
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return value;
}

/* Gives every index the same width, by putting back the anchors' top bits, which are 0. */
static inline uint64_t bptc_read_indices(struct bptc_bits *bits, unsigned width, unsigned subsets,
                                         unsigned anchors)
{
    uint64_t indices = bptc_take(bits, width * BC_PIXELS - subsets);
    for (; anchors != 0; anchors &= anchors - 1) {
        unsigned top_bit = ((unsigned)__builtin_ctz(anchors) + 1) * width - 1;
        uint64_t below = ((uint64_t)1 << top_bit) - 1;
        indices = (indices & below) | (indices & ~below) << 1;
    }
    return indices;
}

#endif
