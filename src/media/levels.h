/* A channel's value of `bits` bits as a level from 0 to 255. */
#ifndef MEDIA_LEVELS_H
#define MEDIA_LEVELS_H

#include <limits.h>
#include <stdint.h>

/* For 4 to 8 bits: repeats the top bits in the low ones, as the block formats do. */
static inline uint8_t level_of_repeated(unsigned value, unsigned bits)
{
    value <<= CHAR_BIT - bits;
    return (uint8_t)(value | value >> bits);
}

/* These two are for up to 16 bits. */
uint8_t level_of_unorm(uint32_t value, unsigned bits);
uint8_t level_of_snorm(uint32_t value, unsigned bits);

/* For 10, 11, 16 or 32 bits. What lies outside 0 to 1 is clipped, and NaN is 0. */
uint8_t level_of_float(uint32_t value, unsigned bits);

#endif
