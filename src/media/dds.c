/*
 * "DDS ", a header of 124 bytes, and 20 more if its format code is "DX10". Then each layer in
 * turn, with its mips from the largest.
 */
#include "media/dds.h"

#include "base/memory.h"
#include "stream/compose.h"

/* The header, as positions of 32-bit words. */
enum {
    AT_MAGIC,
    AT_HEADER_SIZE,
    AT_FLAGS,
    AT_HEIGHT,
    AT_WIDTH,
    AT_PITCH,
    AT_DEPTH,
    AT_MIP_COUNT,
    AT_FORMAT_SIZE = 19,
    AT_FORMAT_FLAGS,
    AT_FORMAT_CODE,
    AT_CAPS = 27,
    AT_SHAPE,
    LEGACY_WORDS = 32,
    AT_DXGI = LEGACY_WORDS,
    AT_DIMENSION,
    AT_MISC_FLAGS,
    AT_ARRAY_SIZE,
    EXTENDED_WORDS = 37,
};

enum {
    HEADER_SIZE = 124,
    FORMAT_SIZE = 32,
    FORMAT_HAS_CODE = 0x4,

    FLAGS_ALWAYS = 0x21007, /* caps, height, width, format and mip count */
    FLAG_ROW_PITCH = 0x8,
    FLAG_SLICE_PITCH = 0x80000,
    FLAG_DEPTH = 0x800000,

    CAPS_TEXTURE = 0x1000,
    CAPS_COMPLEX = 0x8,
    CAPS_MIPS = 0x400000,
    SHAPE_CUBE = 0xFE00, /* with all of its faces */
    SHAPE_VOLUME = 0x200000,

    DIMENSION_FLAT = 3,
    DIMENSION_VOLUME = 4,
    MISC_CUBE = 0x4,
};

static uint32_t code_of(const char *letters)
{
    return load_u32((const uint8_t *)letters, ORDER_LITTLE);
}

static uint32_t array_size(const struct image *image)
{
    return image_layer_count(image) / (image->is_cube ? CUBE_FACES : 1);
}

/* More programs read the codes from before "DX10", but those cannot hold an array. */
static const char *legacy_code(const struct image *image)
{
    static const char *const codes[PIXEL_FORMAT_COUNT] = {
        [PIXELS_BC1] = "DXT1",
        [PIXELS_BC2] = "DXT3",
        [PIXELS_BC3] = "DXT5",
        [PIXELS_BC4] = "ATI1",
    };
    /* These codes cannot mark sRGB, but common viewers reject the DX10 header that can. */
    return array_size(image) > 1 ? NULL : codes[image->format];
}

static void describe_dimensions(const struct image *image, uint32_t *words)
{
    struct mip top = image_mip(image, 0);
    bool has_blocks = pixel_layout_of(image->format)->element_height > 1;
    words[AT_FLAGS] = FLAGS_ALWAYS | (has_blocks ? FLAG_SLICE_PITCH : FLAG_ROW_PITCH);
    words[AT_HEIGHT] = top.height;
    words[AT_WIDTH] = top.width;
    words[AT_PITCH] = top.row_size * (has_blocks ? top.rows : 1);
    words[AT_MIP_COUNT] = image_mip_count(image);
    words[AT_CAPS] = CAPS_TEXTURE | (words[AT_MIP_COUNT] > 1 ? CAPS_COMPLEX | CAPS_MIPS : 0);
}

static void describe_shape(const struct image *image, uint32_t *words)
{
    words[AT_DIMENSION] = DIMENSION_FLAT;
    words[AT_ARRAY_SIZE] = array_size(image);
    if (image->is_cube) {
        words[AT_CAPS] |= CAPS_COMPLEX;
        words[AT_SHAPE] = SHAPE_CUBE;
        words[AT_MISC_FLAGS] = MISC_CUBE;
    } else if (image->depth > 1) {
        words[AT_FLAGS] |= FLAG_DEPTH;
        words[AT_DEPTH] = image->depth;
        words[AT_CAPS] |= CAPS_COMPLEX;
        words[AT_SHAPE] = SHAPE_VOLUME;
        words[AT_DIMENSION] = DIMENSION_VOLUME;
    }
}

static struct stream *open_header(const struct image *image, struct error *error)
{
    const struct pixel_layout *layout = pixel_layout_of(image->format);
    const char *legacy = legacy_code(image);
    uint32_t words[EXTENDED_WORDS] = {
        [AT_MAGIC] = code_of("DDS "),
        [AT_HEADER_SIZE] = HEADER_SIZE,
        [AT_FORMAT_SIZE] = FORMAT_SIZE,
        [AT_FORMAT_FLAGS] = FORMAT_HAS_CODE,
        [AT_FORMAT_CODE] = code_of(legacy ? legacy : "DX10"),
        [AT_DXGI] = image->is_srgb && layout->dxgi_srgb ? layout->dxgi_srgb : layout->dxgi,
    };
    describe_dimensions(image, words);
    describe_shape(image, words);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = htole32(words[i]);
    size_t count = legacy ? LEGACY_WORDS : EXTENDED_WORDS;
    return stream_copy_of(bytes_of(words, count * sizeof *words), error);
}

struct stream *dds_stream(const struct image *image, struct error *error)
{
    if (!image_check(image, error))
        return NULL;
    uint32_t mips = image_mip_count(image);
    uint32_t surfaces = image_layer_count(image) * mips;
    SCOPED_FREE struct stream **parts =
        memory_zeroed_or_error(1 + surfaces, sizeof(struct stream *), error);
    if (!parts)
        return NULL;
    parts[0] = open_header(image, error);
    for (uint32_t i = 0; i < surfaces && parts[i]; i++)
        parts[1 + i] = image_surface(image, i / mips, i % mips, error);
    struct stream *file = parts[surfaces] ? stream_join(parts, 1 + surfaces, error) : NULL;
    for (uint32_t i = 0; i <= surfaces; i++)
        stream_release(parts[i]);
    return file;
}
