#include "media/pixel_format.h"

static const struct pixel_layout layouts[PIXEL_FORMAT_COUNT] = {
    [PIXELS_UNKNOWN] = {1, 1, 0, 0, 0, ""},
    [PIXELS_A8] = {1, 1, 1, 65, 0, "A", {8}, NUMBER_UNORM},
    [PIXELS_R8] = {1, 1, 1, 61, 0, "R", {8}, NUMBER_UNORM},
    [PIXELS_R8_SNORM] = {1, 1, 1, 63, 0, "R", {8}, NUMBER_SNORM},
    [PIXELS_RG8] = {1, 1, 2, 49, 0, "RG", {8, 8}, NUMBER_UNORM},
    [PIXELS_RG8_SNORM] = {1, 1, 2, 51, 0, "RG", {8, 8}, NUMBER_SNORM},
    [PIXELS_RGBA8] = {1, 1, 4, 28, 29, "RGBA", {8, 8, 8, 8}, NUMBER_UNORM},
    [PIXELS_RGBA8_SNORM] = {1, 1, 4, 31, 0, "RGBA", {8, 8, 8, 8}, NUMBER_SNORM},
    [PIXELS_BGRA8] = {1, 1, 4, 87, 91, "BGRA", {8, 8, 8, 8}, NUMBER_UNORM},
    [PIXELS_RGB10A2] = {1, 1, 4, 24, 0, "RGBA", {10, 10, 10, 2}, NUMBER_UNORM},
    [PIXELS_RG11B10_FLOAT] = {1, 1, 4, 26, 0, "RGB", {11, 11, 10}, NUMBER_FLOAT},
    [PIXELS_R16] = {1, 1, 2, 56, 0, "R", {16}, NUMBER_UNORM},
    [PIXELS_R16_SNORM] = {1, 1, 2, 58, 0, "R", {16}, NUMBER_SNORM},
    [PIXELS_R16_FLOAT] = {1, 1, 2, 54, 0, "R", {16}, NUMBER_FLOAT},
    [PIXELS_RG16] = {1, 1, 4, 35, 0, "RG", {16, 16}, NUMBER_UNORM},
    [PIXELS_RG16_SNORM] = {1, 1, 4, 37, 0, "RG", {16, 16}, NUMBER_SNORM},
    [PIXELS_RG16_FLOAT] = {1, 1, 4, 34, 0, "RG", {16, 16}, NUMBER_FLOAT},
    [PIXELS_RGBA16] = {1, 1, 8, 11, 0, "RGBA", {16, 16, 16, 16}, NUMBER_UNORM},
    [PIXELS_RGBA16_SNORM] = {1, 1, 8, 13, 0, "RGBA", {16, 16, 16, 16}, NUMBER_SNORM},
    [PIXELS_RGBA16_FLOAT] = {1, 1, 8, 10, 0, "RGBA", {16, 16, 16, 16}, NUMBER_FLOAT},
    [PIXELS_R32_FLOAT] = {1, 1, 4, 41, 0, "R", {32}, NUMBER_FLOAT},
    [PIXELS_RG32_FLOAT] = {1, 1, 8, 16, 0, "RG", {32, 32}, NUMBER_FLOAT},
    [PIXELS_RGBA32_FLOAT] = {1, 1, 16, 2, 0, "RGBA", {32, 32, 32, 32}, NUMBER_FLOAT},
    [PIXELS_BC1] = {4, 4, 8, 71, 72, "RGBA"},
    [PIXELS_BC2] = {4, 4, 16, 74, 75, "RGBA"},
    [PIXELS_BC3] = {4, 4, 16, 77, 78, "RGBA"},
    [PIXELS_BC4] = {4, 4, 8, 80, 0, "R"},
    [PIXELS_BC4_SNORM] = {4, 4, 8, 81, 0, "R"},
    [PIXELS_BC5] = {4, 4, 16, 83, 0, "RG"},
    [PIXELS_BC5_SNORM] = {4, 4, 16, 84, 0, "RG"},
    [PIXELS_BC6H] = {4, 4, 16, 95, 0, "RGB"},
    [PIXELS_BC6H_SIGNED] = {4, 4, 16, 96, 0, "RGB"},
    [PIXELS_BC7] = {4, 4, 16, 98, 99, "RGBA"},
    [PIXELS_ASTC_4X4] = {4, 4, 16, 134, 135, "RGBA"},
    [PIXELS_ASTC_5X4] = {5, 4, 16, 138, 139, "RGBA"},
    [PIXELS_ASTC_5X5] = {5, 5, 16, 142, 143, "RGBA"},
    [PIXELS_ASTC_6X5] = {6, 5, 16, 146, 147, "RGBA"},
    [PIXELS_ASTC_6X6] = {6, 6, 16, 150, 151, "RGBA"},
    [PIXELS_ASTC_8X5] = {8, 5, 16, 154, 155, "RGBA"},
    [PIXELS_ASTC_8X6] = {8, 6, 16, 158, 159, "RGBA"},
    [PIXELS_ASTC_8X8] = {8, 8, 16, 162, 163, "RGBA"},
    [PIXELS_ASTC_10X5] = {10, 5, 16, 166, 167, "RGBA"},
    [PIXELS_ASTC_10X6] = {10, 6, 16, 170, 171, "RGBA"},
    [PIXELS_ASTC_10X8] = {10, 8, 16, 174, 175, "RGBA"},
    [PIXELS_ASTC_10X10] = {10, 10, 16, 178, 179, "RGBA"},
    [PIXELS_ASTC_12X10] = {12, 10, 16, 182, 183, "RGBA"},
    [PIXELS_ASTC_12X12] = {12, 12, 16, 186, 187, "RGBA"},
};

const struct pixel_layout *pixel_layout_of(enum pixel_format format)
{
    return &layouts[format];
}

enum pixel_format pixel_format_astc(unsigned block_width, unsigned block_height)
{
    for (enum pixel_format format = PIXELS_ASTC_4X4; format <= PIXELS_ASTC_12X12; format++) {
        const struct pixel_layout *layout = &layouts[format];
        if (layout->element_width == block_width && layout->element_height == block_height)
            return format;
    }
    return PIXELS_UNKNOWN;
}
