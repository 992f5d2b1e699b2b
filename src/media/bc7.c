/*
 * A BC7 block is 128 bits, read from the lowest: its mode in unary, then in the widths that the
 * mode gives: a partition, a rotation, a selector, the endpoints channel by channel, their extra
 * low bits, and one or two sets of indices that blend each pixel between its subset's endpoints.
 */
#include <limits.h>

#include "base/bytes.h"
#include "media/bc.h"

enum {
    MODE_COUNT = 8,
    MAX_SUBSETS = 3,
    PARTITION_COUNT = 64,
    WEIGHT_BITS = 6,
    FULL_WEIGHT = 1 << WEIGHT_BITS,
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

struct partition {
    uint32_t subsets; /* two bits for each pixel */
    uint16_t anchors; /* a bit for each pixel whose index is stored without its top bit */
};

/* By the number of subsets. */
static const struct partition partitions[MAX_SUBSETS][PARTITION_COUNT] = {
    {{0x00000000, 0x0001}},
    {{0x50505050, 0x8001}, {0x40404040, 0x8001}, {0x54545454, 0x8001}, {0x54505040, 0x8001},
     {0x50404000, 0x8001}, {0x55545450, 0x8001}, {0x55545040, 0x8001}, {0x54504000, 0x8001},
     {0x50400000, 0x8001}, {0x55555450, 0x8001}, {0x55544000, 0x8001}, {0x54400000, 0x8001},
     {0x55555440, 0x8001}, {0x55550000, 0x8001}, {0x55555500, 0x8001}, {0x55000000, 0x8001},
     {0x55150100, 0x8001}, {0x00004054, 0x0005}, {0x15010000, 0x0101}, {0x00405054, 0x0005},
     {0x00004050, 0x0005}, {0x15050100, 0x0101}, {0x05010000, 0x0101}, {0x40505054, 0x8001},
     {0x00404050, 0x0005}, {0x05010100, 0x0101}, {0x14141414, 0x0005}, {0x05141450, 0x0005},
     {0x01155440, 0x0101}, {0x00555500, 0x0101}, {0x15014054, 0x0005}, {0x05414150, 0x0005},
     {0x44444444, 0x8001}, {0x55005500, 0x8001}, {0x11441144, 0x0041}, {0x05055050, 0x0101},
     {0x05500550, 0x0005}, {0x11114444, 0x0101}, {0x41144114, 0x8001}, {0x44111144, 0x8001},
     {0x15055054, 0x0005}, {0x01055040, 0x0101}, {0x05041050, 0x0005}, {0x05455150, 0x0005},
     {0x14414114, 0x0005}, {0x50050550, 0x8001}, {0x41411414, 0x8001}, {0x00141400, 0x0041},
     {0x00041504, 0x0041}, {0x00105410, 0x0005}, {0x10541000, 0x0041}, {0x04150400, 0x0101},
     {0x50410514, 0x8001}, {0x41051450, 0x8001}, {0x05415014, 0x0005}, {0x14054150, 0x0005},
     {0x41050514, 0x8001}, {0x41505014, 0x8001}, {0x40011554, 0x8001}, {0x54150140, 0x8001},
     {0x50505500, 0x8001}, {0x00555050, 0x0005}, {0x15151010, 0x0005}, {0x54540404, 0x8001}},
    {{0xAA685050, 0x8009}, {0x6A5A5040, 0x0109}, {0x5A5A4200, 0x8101}, {0x5450A0A8, 0x8009},
     {0xA5A50000, 0x8101}, {0xA0A05050, 0x8009}, {0x5555A0A0, 0x8009}, {0x5A5A5050, 0x8101},
     {0xAA550000, 0x8101}, {0xAA555500, 0x8101}, {0xAAAA5500, 0x8041}, {0x90909090, 0x8041},
     {0x94949494, 0x8041}, {0xA4A4A4A4, 0x8021}, {0xA9A59450, 0x8009}, {0x2A0A4250, 0x0109},
     {0xA5945040, 0x8009}, {0x0A425054, 0x0109}, {0xA5A5A500, 0x8101}, {0x55A0A0A0, 0x8009},
     {0xA8A85454, 0x8009}, {0x6A6A4040, 0x0109}, {0xA4A45000, 0x8041}, {0x1A1A0500, 0x0501},
     {0x0050A4A4, 0x0029}, {0xAAA59090, 0x8101}, {0x14696914, 0x0141}, {0x69691400, 0x0441},
     {0xA08585A0, 0x8101}, {0xAA821414, 0x8021}, {0x50A4A450, 0x8401}, {0x6A5A0200, 0x8101},
     {0xA9A58000, 0x8101}, {0x5090A0A8, 0x8009}, {0xA8A09050, 0x8009}, {0x24242424, 0x0421},
     {0x00AA5500, 0x0441}, {0x24924924, 0x0501}, {0x24499224, 0x0301}, {0x50A50A50, 0x8401},
     {0x500AA550, 0x8041}, {0xAAAA4444, 0x8009}, {0x66660000, 0x8101}, {0xA5A0A5A0, 0x8021},
     {0x50A050A0, 0x8009}, {0x69286928, 0x8041}, {0x44AAAA44, 0x8041}, {0x66666600, 0x8101},
     {0xAA444444, 0x8009}, {0x54A854A8, 0x8009}, {0x95809580, 0x8021}, {0x96969600, 0x8021},
     {0xA85454A8, 0x8021}, {0x80959580, 0x8101}, {0xAA141414, 0x8021}, {0x96960000, 0x8401},
     {0xAAAA1414, 0x8021}, {0xA05050A0, 0x8401}, {0xA0A5A5A0, 0x8101}, {0x96000000, 0xA001},
     {0x40804080, 0x8009}, {0xA9A8A9A8, 0x9001}, {0xAAAAAA44, 0x8009}, {0x2A4A5254, 0x0109}},
};

/* By the width of the index. */
static const uint8_t weights[][16] = {
    [2] = {0, 21, 43, 64},
    [3] = {0, 9, 18, 27, 37, 46, 55, 64},
    [4] = {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64},
};

struct bits {
    uint64_t low, high;
};

/* Up to 63 at a time. */
static inline uint64_t take(struct bits *bits, unsigned count)
{
    uint64_t value = bits->low & (((uint64_t)1 << count) - 1);
    bits->low = bits->low >> count | bits->high << 1 << (63 - count);
    bits->high >>= count;
    return value;
}

/* To 8 bits: the top bits of each lane are repeated below it. */
static inline uint64_t widen(uint64_t colour, unsigned bits)
{
    colour <<= CHAR_BIT - bits;
    return (colour | colour >> bits) & EVERY_LANE * UINT8_MAX;
}

static inline void read_endpoints(struct bits *bits, const struct mode *mode, uint64_t *endpoints)
{
    unsigned count = 2U * mode->subsets;
    for (unsigned channel = 0; channel < RGBA_SIZE; channel++) {
        unsigned width = channel == ALPHA ? mode->alpha_bits : mode->colour_bits;
        uint64_t values = take(bits, width * count);
        for (unsigned i = 0; i < count; i++, values >>= width)
            endpoints[i] |= (values & ((1U << width) - 1)) << LANE_BITS * channel;
    }
    unsigned extra = mode->low_bits != LOW_NONE;
    uint64_t low_bit = 0;
    for (unsigned i = 0; i < count; i++) {
        if (mode->low_bits != LOW_PER_SUBSET || i % 2 == 0)
            low_bit = take(bits, extra);
        uint64_t colour = endpoints[i] << extra | low_bit * EVERY_LANE;
        uint64_t alpha = mode->alpha_bits > 0 ? widen(colour & ALPHA_LANE, mode->alpha_bits + extra)
                                              : EVERY_LANE * UINT8_MAX;
        endpoints[i] =
            widen(colour & ~ALPHA_LANE, mode->colour_bits + extra) | (alpha & ALPHA_LANE);
    }
}

/* Gives every index the same width, by putting back the anchors' top bits, which are 0. */
static inline uint64_t read_indices(struct bits *bits, unsigned width, unsigned subsets,
                                    unsigned anchors)
{
    uint64_t indices = take(bits, width * BC_PIXELS - subsets);
    for (; anchors != 0; anchors &= anchors - 1) {
        unsigned top_bit = ((unsigned)__builtin_ctz(anchors) + 1) * width - 1;
        uint64_t below = ((uint64_t)1 << top_bit) - 1;
        indices = (indices & below) | (indices & ~below) << 1;
    }
    return indices;
}

static inline void blend(const uint64_t *endpoints, uint32_t subsets, uint64_t indices,
                         unsigned width, struct bc_tile *tile)
{
    for (size_t i = 0; i < BC_PIXELS; i++, subsets >>= 2, indices >>= width) {
        const uint64_t *ends = &endpoints[2 * (subsets & 3)];
        unsigned weight = weights[width][indices & ((1U << width) - 1)];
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
    struct bits bits = {load_u64(block, ORDER_LITTLE), load_u64(block + 8, ORDER_LITTLE)};
    take(&bits, number + 1);
    struct partition partition = partitions[mode->subsets - 1][take(&bits, mode->partition_bits)];
    size_t rotation = (size_t)take(&bits, mode->rotation_bits);
    size_t selector = (size_t)take(&bits, mode->selector_bits);
    uint64_t endpoints[2 * MAX_SUBSETS] = {0};
    read_endpoints(&bits, mode, endpoints);

    uint64_t indices = read_indices(&bits, mode->index_bits, mode->subsets, partition.anchors);
    blend(endpoints, partition.subsets, indices, mode->index_bits, tile);
    if (mode->second_index_bits == 0)
        return;
    struct bc_tile blends[2] = {*tile};
    indices = read_indices(&bits, mode->second_index_bits, mode->subsets, partition.anchors);
    blend(endpoints, partition.subsets, indices, mode->second_index_bits, &blends[1]);
    merge_alpha(&blends[selector], &blends[1 - selector], rotation, tile);
}
