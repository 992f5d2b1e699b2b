/* How pixels are stored. Numbers are little-endian, and channels are named from the lowest bit. */
#ifndef MEDIA_PIXEL_FORMAT_H
#define MEDIA_PIXEL_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum pixel_format {
    PIXELS_UNKNOWN,
    PIXELS_A8,
    PIXELS_R8,
    PIXELS_R8_SNORM,
    PIXELS_RG8,
    PIXELS_RG8_SNORM,
    PIXELS_RGBA8,
    PIXELS_RGBA8_SNORM,
    PIXELS_BGRA8,
    PIXELS_RGB10A2,
    PIXELS_RG11B10_FLOAT,
    PIXELS_R16,
    PIXELS_R16_SNORM,
    PIXELS_R16_FLOAT,
    PIXELS_RG16,
    PIXELS_RG16_SNORM,
    PIXELS_RG16_FLOAT,
    PIXELS_RGBA16,
    PIXELS_RGBA16_SNORM,
    PIXELS_RGBA16_FLOAT,
    PIXELS_R32_FLOAT,
    PIXELS_RG32_FLOAT,
    PIXELS_RGBA32_FLOAT,
    PIXELS_BC1,
    PIXELS_BC2,
    PIXELS_BC3,
    PIXELS_BC4,
    PIXELS_BC4_SNORM,
    PIXELS_BC5,
    PIXELS_BC5_SNORM,
    PIXELS_BC6H,
    PIXELS_BC6H_SIGNED,
    PIXELS_BC7,
    /* In the order that every graphics interface numbers them. */
    PIXELS_ASTC_4X4,
    PIXELS_ASTC_5X4,
    PIXELS_ASTC_5X5,
    PIXELS_ASTC_6X5,
    PIXELS_ASTC_6X6,
    PIXELS_ASTC_8X5,
    PIXELS_ASTC_8X6,
    PIXELS_ASTC_8X8,
    PIXELS_ASTC_10X5,
    PIXELS_ASTC_10X6,
    PIXELS_ASTC_10X8,
    PIXELS_ASTC_10X10,
    PIXELS_ASTC_12X10,
    PIXELS_ASTC_12X12,
    PIXEL_FORMAT_COUNT,
};

enum number_kind {
    NUMBER_UNORM, /* 0 to 1 */
    NUMBER_SNORM, /* -1 to 1 */
    NUMBER_FLOAT,
};

enum {
    RED,
    GREEN,
    BLUE,
    ALPHA,
    RGBA_SIZE,
};

/* An element is the unit of storage: a compressed block, or one pixel of a plain format. */
struct pixel_layout {
    uint8_t element_width, element_height, element_size;
    uint8_t dxgi, dxgi_srgb; /* the second is 0 where there is no such variant */
    /* The channels that it stores, out of "RGBA". A plain format has them from the lowest bit. */
    const char *channels;
    uint8_t bits[RGBA_SIZE]; /* of each of those, in a plain format */
    enum number_kind numbers;
};

const struct pixel_layout *pixel_layout_of(enum pixel_format format);

/* PIXELS_UNKNOWN if ASTC has no block of that size. */
enum pixel_format pixel_format_astc(unsigned block_width, unsigned block_height);

#endif
