/*
 * A BC6H block has its mode in 2 or 5 bits, the bits of two or four endpoints in an order that the
 * mode gives, a partition if there are two subsets, and the indices. The endpoints are blended as
 * integers, and the result is scaled to the bits of a 16-bit float.
 */
#include "media/bptc.h"
#include "media/levels.h"

enum {
    SHORT_MODE_BITS = 2,
    SHORT_MODE_COUNT = 2,
    MODE_BITS = 5,
    PARTITION_BITS = 5,
    MAX_FIELDS = 24,
    CHANNELS = BLUE + 1,
    HALF_BITS = 16,
    FINITE_EXPONENTS = 31, /* of a 16-bit float's 32 */
    EXPONENT_BITS = 5,
};

/* Each channel of each endpoint. */
/* clang-format off */
enum component { R0, G0, B0, R1, G1, B1, R2, G2, B2, R3, G3, B3, COMPONENT_COUNT };
/* clang-format on */

/* The next `width` bits of the block go to `component`, from its bit `shift` up. */
struct field {
    uint8_t component, shift, width;
};

struct mode {
    uint8_t subsets;    /* 0 in a reserved mode */
    uint8_t first_bits; /* of the first endpoint */
    /* Of the others, which are offsets from the first if they are narrower. */
    uint8_t other_bits[CHANNELS];
    struct field fields[MAX_FIELDS];
};

/* clang-format off */
static const struct mode modes[1 << MODE_BITS] = {
    [0] = {2, 10, {5, 5, 5}, {
        {G2, 4, 1}, {B2, 4, 1}, {B3, 4, 1}, {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 5},
        {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B3, 1, 1},
        {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [1] = {2, 7, {6, 6, 6}, {
        {G2, 5, 1}, {G3, 4, 1}, {G3, 5, 1}, {R0, 0, 7}, {B3, 0, 1}, {B3, 1, 1}, {B2, 4, 1},
        {G0, 0, 7}, {B2, 5, 1}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 7}, {B3, 3, 1}, {B3, 5, 1},
        {B3, 4, 1}, {R1, 0, 6}, {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4}, {B1, 0, 6}, {B2, 0, 4},
        {R2, 0, 6}, {R3, 0, 6}}},
    [2] = {2, 11, {5, 4, 4}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 5}, {R0, 10, 1}, {G2, 0, 4}, {G1, 0, 4},
        {G0, 10, 1}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 4}, {B0, 10, 1}, {B3, 1, 1}, {B2, 0, 4},
        {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [6] = {2, 11, {4, 5, 4}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 4}, {R0, 10, 1}, {G3, 4, 1}, {G2, 0, 4},
        {G1, 0, 5}, {G0, 10, 1}, {G3, 0, 4}, {B1, 0, 4}, {B0, 10, 1}, {B3, 1, 1}, {B2, 0, 4},
        {R2, 0, 4}, {B3, 0, 1}, {B3, 2, 1}, {R3, 0, 4}, {G2, 4, 1}, {B3, 3, 1}}},
    [10] = {2, 11, {4, 4, 5}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 4}, {R0, 10, 1}, {B2, 4, 1}, {G2, 0, 4},
        {G1, 0, 4}, {G0, 10, 1}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B0, 10, 1}, {B2, 0, 4},
        {R2, 0, 4}, {B3, 1, 1}, {B3, 2, 1}, {R3, 0, 4}, {B3, 4, 1}, {B3, 3, 1}}},
    [14] = {2, 9, {5, 5, 5}, {
        {R0, 0, 9}, {B2, 4, 1}, {G0, 0, 9}, {G2, 4, 1}, {B0, 0, 9}, {B3, 4, 1}, {R1, 0, 5},
        {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4}, {B1, 0, 5}, {B3, 1, 1},
        {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [18] = {2, 8, {6, 5, 5}, {
        {R0, 0, 8}, {G3, 4, 1}, {B2, 4, 1}, {G0, 0, 8}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 8},
        {B3, 3, 1}, {B3, 4, 1}, {R1, 0, 6}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1}, {G3, 0, 4},
        {B1, 0, 5}, {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 6}, {R3, 0, 6}}},
    [22] = {2, 8, {5, 6, 5}, {
        {R0, 0, 8}, {B3, 0, 1}, {B2, 4, 1}, {G0, 0, 8}, {G2, 5, 1}, {G2, 4, 1}, {B0, 0, 8},
        {G3, 5, 1}, {B3, 4, 1}, {R1, 0, 5}, {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4},
        {B1, 0, 5}, {B3, 1, 1}, {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [26] = {2, 8, {5, 5, 6}, {
        {R0, 0, 8}, {B3, 1, 1}, {B2, 4, 1}, {G0, 0, 8}, {B2, 5, 1}, {G2, 4, 1}, {B0, 0, 8},
        {B3, 5, 1}, {B3, 4, 1}, {R1, 0, 5}, {G3, 4, 1}, {G2, 0, 4}, {G1, 0, 5}, {B3, 0, 1},
        {G3, 0, 4}, {B1, 0, 6}, {B2, 0, 4}, {R2, 0, 5}, {B3, 2, 1}, {R3, 0, 5}, {B3, 3, 1}}},
    [30] = {2, 6, {6, 6, 6}, {
        {R0, 0, 6}, {G3, 4, 1}, {B3, 0, 1}, {B3, 1, 1}, {B2, 4, 1}, {G0, 0, 6}, {G2, 5, 1},
        {B2, 5, 1}, {B3, 2, 1}, {G2, 4, 1}, {B0, 0, 6}, {G3, 5, 1}, {B3, 3, 1}, {B3, 5, 1},
        {B3, 4, 1}, {R1, 0, 6}, {G2, 0, 4}, {G1, 0, 6}, {G3, 0, 4}, {B1, 0, 6}, {B2, 0, 4},
        {R2, 0, 6}, {R3, 0, 6}}},
    [3] = {1, 10, {10, 10, 10}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 10}, {G1, 0, 10}, {B1, 0, 10}}},
    [7] = {1, 11, {9, 9, 9}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 9}, {R0, 10, 1}, {G1, 0, 9}, {G0, 10, 1},
        {B1, 0, 9}, {B0, 10, 1}}},
    [11] = {1, 12, {8, 8, 8}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 8}, {R0, 11, 1}, {R0, 10, 1}, {G1, 0, 8},
        {G0, 11, 1}, {G0, 10, 1}, {B1, 0, 8}, {B0, 11, 1}, {B0, 10, 1}}},
    [15] = {1, 16, {4, 4, 4}, {
        {R0, 0, 10}, {G0, 0, 10}, {B0, 0, 10}, {R1, 0, 4}, {R0, 15, 1}, {R0, 14, 1}, {R0, 13, 1},
        {R0, 12, 1}, {R0, 11, 1}, {R0, 10, 1}, {G1, 0, 4}, {G0, 15, 1}, {G0, 14, 1}, {G0, 13, 1},
        {G0, 12, 1}, {G0, 11, 1}, {G0, 10, 1}, {B1, 0, 4}, {B0, 15, 1}, {B0, 14, 1}, {B0, 13, 1},
        {B0, 12, 1}, {B0, 11, 1}, {B0, 10, 1}}},
};
/* clang-format on */

static const struct mode *read_mode(struct bptc_bits *bits)
{
    uint64_t number = bptc_take(bits, SHORT_MODE_BITS);
    if (number >= SHORT_MODE_COUNT)
        number |= bptc_take(bits, MODE_BITS - SHORT_MODE_BITS) << SHORT_MODE_BITS;
    return &modes[number];
}

static int32_t sign_extended(uint32_t value, unsigned bits)
{
    uint32_t sign = 1U << (bits - 1);
    return (int32_t)(value ^ sign) - (int32_t)sign;
}

/* To `wide` bits: the ends of the range stay its ends, and the rest go to the middle of a step. */
static int32_t widen(uint32_t value, unsigned bits, unsigned wide)
{
    if (bits == wide || value == 0)
        return (int32_t)value;
    if (value >= (1U << bits) - 1)
        return (int32_t)(1U << wide) - 1;
    return (int32_t)((2 * value + 1) << (wide - bits - 1));
}

static int32_t widen_signed(uint32_t value, unsigned bits)
{
    int32_t number = sign_extended(value, bits);
    int32_t magnitude = widen((uint32_t)(number < 0 ? -number : number), bits - 1, HALF_BITS - 1);
    return number < 0 ? -magnitude : magnitude;
}

static void read_endpoints(struct bptc_bits *bits, const struct mode *mode, bool is_signed,
                           int32_t endpoints[COMPONENT_COUNT])
{
    uint32_t stored[COMPONENT_COUNT] = {0};
    for (size_t i = 0; i < MAX_FIELDS && mode->fields[i].width > 0; i++) {
        struct field field = mode->fields[i];
        stored[field.component] |= (uint32_t)bptc_take(bits, field.width) << field.shift;
    }
    for (size_t i = 0; i < 2U * mode->subsets * CHANNELS; i++) {
        uint32_t value = stored[i];
        unsigned width = i < CHANNELS ? mode->first_bits : mode->other_bits[i % CHANNELS];
        if (width < mode->first_bits)
            value = stored[i % CHANNELS] + (uint32_t)sign_extended(value, width);
        value &= (1U << mode->first_bits) - 1;
        endpoints[i] = is_signed ? widen_signed(value, mode->first_bits)
                                 : widen(value, mode->first_bits, HALF_BITS);
    }
}

static uint8_t blend(int32_t from, int32_t to, int32_t weight, bool is_signed)
{
    int32_t sum = from * (FULL_WEIGHT - weight) + to * weight + FULL_WEIGHT / 2;
    if (sum < 0)
        return 0;
    uint32_t scaled = ((uint32_t)sum >> WEIGHT_BITS) * FINITE_EXPONENTS >> EXPONENT_BITS;
    /* An unsigned value has one more bit, where the float has its sign. */
    return level_of_float(is_signed ? scaled : scaled / 2, HALF_BITS);
}

static void decode(const uint8_t *block, bool is_signed, struct bc_tile *tile)
{
    struct bptc_bits bits = bptc_bits_of(block);
    const struct mode *mode = read_mode(&bits);
    if (mode->subsets == 0) { /* defined as black */
        *tile = (struct bc_tile){0};
        return;
    }
    int32_t endpoints[COMPONENT_COUNT] = {0};
    read_endpoints(&bits, mode, is_signed, endpoints);
    bool is_split = mode->subsets > 1;
    struct bptc_partition partition =
        bptc_partitions[is_split][is_split ? bptc_take(&bits, PARTITION_BITS) : 0];
    unsigned width = is_split ? MAX_INDEX_BITS - 1 : MAX_INDEX_BITS;
    uint64_t indices = bptc_read_indices(&bits, width, mode->subsets, partition.anchors);
    for (size_t i = 0; i < BC_PIXELS; i++, partition.subsets >>= 2, indices >>= width) {
        const int32_t *ends = &endpoints[partition.subsets & 1 ? R2 : R0];
        int32_t weight = bptc_weights[width][indices & ((1U << width) - 1)];
        for (size_t channel = 0; channel < CHANNELS; channel++)
            tile->pixels[i][channel] =
                blend(ends[channel], ends[CHANNELS + channel], weight, is_signed);
    }
}

void bc6h_decode(const uint8_t *block, struct bc_tile *tile)
{
    decode(block, false, tile);
}

void bc6h_decode_signed(const uint8_t *block, struct bc_tile *tile)
{
    decode(block, true, tile);
}
