/*
 * These formats are made of two kinds of half-block, each of 8 bytes:
 *
 *     colours   two 5-6-5 endpoints, then 2 bits a pixel that pick from four colours
 *     ramp      two 8-bit endpoints, then 3 bits a pixel that pick from eight levels
 */
#include "base/bytes.h"
#include "media/bc.h"
#include "media/levels.h"

enum {
    HALF_BLOCK = 8,
    RAMP_LEVELS = 8,
};

static void expand_565(uint16_t colour, uint8_t *rgba)
{
    rgba[RED] = level_of_repeated(colour >> 11, 5);
    rgba[GREEN] = level_of_repeated(colour >> 5 & 0x3F, 6);
    rgba[BLUE] = level_of_repeated(colour & 0x1F, 5);
    rgba[ALPHA] = UINT8_MAX;
}

static uint8_t interpolate(unsigned from, unsigned to, unsigned step, unsigned steps)
{
    return (uint8_t)((from * (steps - step) + to * step + steps / 2) / steps);
}

/* In BC1, first <= last selects three colours and transparent black. */
static void decode_colours(const uint8_t *half, bool allows_transparency, struct bc_tile *tile)
{
    uint16_t first = load_u16(half, ORDER_LITTLE);
    uint16_t last = load_u16(half + 2, ORDER_LITTLE);
    uint8_t palette[4][RGBA_SIZE] = {{0}};
    expand_565(first, palette[0]);
    expand_565(last, palette[1]);
    for (size_t channel = 0; channel < RGBA_SIZE; channel++) {
        if (allows_transparency && first <= last) {
            palette[2][channel] = interpolate(palette[0][channel], palette[1][channel], 1, 2);
        } else {
            palette[2][channel] = interpolate(palette[0][channel], palette[1][channel], 1, 3);
            palette[3][channel] = interpolate(palette[0][channel], palette[1][channel], 2, 3);
        }
    }
    uint32_t indices = load_u32(half + 4, ORDER_LITTLE);
    for (size_t i = 0; i < BC_PIXELS; i++, indices >>= 2)
        memcpy(tile->pixels[i], palette[indices & 3], RGBA_SIZE);
}

/* Descending endpoints have six levels between them. Otherwise there are four, plus 0 and 255. */
static void decode_ramp(const uint8_t *half, bool is_signed, struct bc_tile *tile, size_t channel)
{
    uint8_t levels[RAMP_LEVELS] = {half[0], half[1], [RAMP_LEVELS - 1] = UINT8_MAX};
    bool descends = half[0] > half[1];
    if (is_signed) {
        levels[0] = level_of_snorm(half[0], CHAR_BIT);
        levels[1] = level_of_snorm(half[1], CHAR_BIT);
        descends = (int8_t)half[0] > (int8_t)half[1];
    }
    for (unsigned step = 1; descends && step < 7; step++)
        levels[1 + step] = interpolate(levels[0], levels[1], step, 7);
    for (unsigned step = 1; !descends && step < 5; step++)
        levels[1 + step] = interpolate(levels[0], levels[1], step, 5);
    uint64_t indices = load_u64(half, ORDER_LITTLE) >> 16;
    for (size_t i = 0; i < BC_PIXELS; i++, indices >>= 3)
        tile->pixels[i][channel] = levels[indices & 7];
}

void bc1_decode(const uint8_t *block, struct bc_tile *tile)
{
    decode_colours(block, true, tile);
}

void bc2_decode(const uint8_t *block, struct bc_tile *tile)
{
    decode_colours(block + HALF_BLOCK, false, tile);
    uint64_t alphas = load_u64(block, ORDER_LITTLE);
    for (size_t i = 0; i < BC_PIXELS; i++, alphas >>= 4)
        tile->pixels[i][ALPHA] = level_of_repeated(alphas & 0xF, 4);
}

void bc3_decode(const uint8_t *block, struct bc_tile *tile)
{
    decode_colours(block + HALF_BLOCK, false, tile);
    decode_ramp(block, false, tile, ALPHA);
}

void bc4_decode(const uint8_t *block, struct bc_tile *tile)
{
    decode_ramp(block, false, tile, RED);
}

void bc4_decode_signed(const uint8_t *block, struct bc_tile *tile)
{
    decode_ramp(block, true, tile, RED);
}

void bc5_decode(const uint8_t *block, struct bc_tile *tile)
{
    decode_ramp(block, false, tile, RED);
    decode_ramp(block + HALF_BLOCK, false, tile, GREEN);
}

void bc5_decode_signed(const uint8_t *block, struct bc_tile *tile)
{
    decode_ramp(block, true, tile, RED);
    decode_ramp(block + HALF_BLOCK, true, tile, GREEN);
}
