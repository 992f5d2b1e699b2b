#include "media/levels.h"

#include "base/memory.h"

enum {
    SINGLE_BITS = 32,
    SINGLE_EXPONENT_BITS = 8,
    HALF_BITS = 16, /* narrower floats have no sign */
    SMALL_EXPONENT_BITS = 5,
    UNDERFLOW_POWER = 9, /* anything below 2 to the minus this rounds to 0 */
};

static uint8_t scaled(uint32_t value, uint32_t max)
{
    return (uint8_t)((value * UINT8_MAX + max / 2) / max);
}

uint8_t level_of_unorm(uint32_t value, unsigned bits)
{
    return scaled(value, (1U << bits) - 1);
}

/* The two lowest values both mean -1. */
uint8_t level_of_snorm(uint32_t value, unsigned bits)
{
    uint32_t from_lowest = value ^ 1U << (bits - 1);
    return scaled(MAX(from_lowest, 1) - 1, (1U << bits) - 2);
}

uint8_t level_of_float(uint32_t value, unsigned bits)
{
    unsigned exponent_bits = bits == SINGLE_BITS ? SINGLE_EXPONENT_BITS : SMALL_EXPONENT_BITS;
    unsigned fraction_bits = bits - exponent_bits - (bits >= HALF_BITS);
    uint32_t infinity = ((1U << exponent_bits) - 1) << fraction_bits;
    uint32_t exponent_of_one = (1U << (exponent_bits - 1)) - 1;
    uint32_t exponent = value >> fraction_bits;
    /* As integers, NaN and the negative numbers both come after infinity. */
    if (value > infinity || exponent + UNDERFLOW_POWER < exponent_of_one)
        return 0;
    if (exponent >= exponent_of_one)
        return UINT8_MAX;
    uint64_t unit = (uint64_t)1 << fraction_bits;
    uint64_t significand = unit | (value & (unit - 1));
    unsigned shift = fraction_bits + exponent_of_one - exponent;
    return (uint8_t)((significand * UINT8_MAX + ((uint64_t)1 << (shift - 1))) >> shift);
}
