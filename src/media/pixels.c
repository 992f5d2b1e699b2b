#include "media/pixels.h"

#include <string.h>

#include "media/astc.h"
#include "media/bc.h"
#include "media/levels.h"

static bc_decoder *const block_decoders[PIXEL_FORMAT_COUNT] = {
    [PIXELS_BC1] = bc1_decode,
    [PIXELS_BC2] = bc2_decode,
    [PIXELS_BC3] = bc3_decode,
    [PIXELS_BC4] = bc4_decode,
    [PIXELS_BC4_SNORM] = bc4_decode_signed,
    [PIXELS_BC5] = bc5_decode,
    [PIXELS_BC5_SNORM] = bc5_decode_signed,
    [PIXELS_BC6H] = bc6h_decode,
    [PIXELS_BC6H_SIGNED] = bc6h_decode_signed,
    [PIXELS_BC7] = bc7_decode,
};

size_t channel_of_letter(char letter)
{
    static const char letters[] = "RGBA";
    return (size_t)(strchr(letters, letter) - letters);
}

static void decode_blocks(enum pixel_format format, const uint8_t *stored, size_t count,
                          uint8_t *rgba)
{
    const size_t tile_row_size = BC_SIDE * RGBA_SIZE;
    size_t block_size = pixel_layout_of(format)->element_size;
    struct bc_tile tile = {0};
    for (size_t i = 0; i < count; i++) {
        block_decoders[format](stored + i * block_size, &tile);
        for (size_t row = 0; row < BC_SIDE; row++)
            memcpy(rgba + (row * count + i) * tile_row_size,
                   (const uint8_t *)&tile + row * tile_row_size, tile_row_size);
    }
}

static uint32_t load_bits(const uint8_t *pixel, unsigned first, unsigned count)
{
    uint64_t bytes = 0;
    for (unsigned i = (first + count - 1) / CHAR_BIT + 1; i > first / CHAR_BIT; i--)
        bytes = bytes << CHAR_BIT | pixel[i - 1];
    return (uint32_t)(bytes >> first % CHAR_BIT & (((uint64_t)1 << count) - 1));
}

/* The channel has `bits` bits of each pixel, from `first`. It goes to every fourth byte of `to`. */
static void decode_channel(const struct pixel_layout *layout, unsigned first, unsigned bits,
                           const uint8_t *stored, size_t count, uint8_t *to)
{
    static uint8_t (*const levels_of[])(uint32_t value, unsigned bits) = {
        [NUMBER_UNORM] = level_of_unorm,
        [NUMBER_SNORM] = level_of_snorm,
        [NUMBER_FLOAT] = level_of_float,
    };
    size_t step = layout->element_size;
    if (layout->numbers == NUMBER_UNORM && bits == CHAR_BIT) {
        for (size_t i = 0; i < count; i++)
            to[i * RGBA_SIZE] = stored[i * step + first / CHAR_BIT];
        return;
    }
    for (size_t i = 0; i < count; i++)
        to[i * RGBA_SIZE] =
            levels_of[layout->numbers](load_bits(stored + i * step, first, bits), bits);
}

bool pixels_decode(enum pixel_format format, bool is_srgb, const uint8_t *stored, size_t count,
                   uint8_t *rgba, struct error *error)
{
    if (format >= PIXELS_ASTC_4X4 && format <= PIXELS_ASTC_12X12)
        return astc_decode(format, is_srgb, stored, count, rgba, error);
    if (block_decoders[format]) {
        decode_blocks(format, stored, count, rgba);
        return true;
    }
    const struct pixel_layout *layout = pixel_layout_of(format);
    for (unsigned i = 0, first = 0; layout->channels[i] != '\0'; first += layout->bits[i++])
        decode_channel(layout, first, layout->bits[i], stored, count,
                       rgba + channel_of_letter(layout->channels[i]));
    return true;
}
