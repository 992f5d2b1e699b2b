/*
 * The textures of the PS3's games. Compressed blocks are as on a PC, although the rest of the file
 * is big-endian. The headers of two of the games are words of 32 bits:
 *
 *     Killzone HD   8 words; width, height, format, 1 word, mips; 5 words; the pixels
 *     Killzone 2    a name and a flag; shape, width, height, format, 1 word, mips; 10 words;
 *                   the graphics chip's own descriptor; 80 bytes; each face's mips
 */
#include "decima/fields/shape.h"
#include "decima/media/pictures.h"
#include "decima/views/views.h"

enum {
    WORD = 4,

    HD_ARGB = 7,
    HD_DXT1 = 21,
    HD_DXT5 = 23,

    KILLZONE_2_RGBA = 5,
    KILLZONE_2_RGBA_REVERSED = 6,
    KILLZONE_2_DXT1 = 19,
    KILLZONE_2_FILLER = 80,
    KILLZONE_2_FACE_ALIGNMENT = 128,

    KILLZONE_3_DXT1 = 20,
};

/* The graphics chip's descriptor. */
enum {
    RSX_SIZE = 24,
    RSX_AT_FORMAT = 0,
    RSX_AT_OPERATIONS = 6,
    RSX_AT_SOURCES = 7,      /* two bits each for alpha, red, green and blue: a stored byte */
    RSX_ARGB = 0x85,         /* in Morton order; the linear form sets another bit */
    RSX_UNNORMALISED = 0x40, /* affects only texture coordinates */
    RSX_COPY_ALL = 0xAA,     /* no channel is replaced by a constant */
};

/* Each game has its own number for DXT1, and DXT3 and DXT5 follow it. */
static enum pixel_format compressed_format(uint32_t format, uint32_t dxt1)
{
    return format - dxt1 <= PIXELS_BC3 - PIXELS_BC1 ? PIXELS_BC1 + (format - dxt1) : PIXELS_UNKNOWN;
}

static bool is_power_of_two(uint32_t number)
{
    return __builtin_popcount(number) == 1;
}

static void use_morton_order(struct decima_texture *texture,
                             const uint8_t byte_of_channel[RGBA_SIZE])
{
    if (!is_power_of_two(texture->image.width) || !is_power_of_two(texture->image.height))
        return;
    texture->image.format = PIXELS_RGBA8;
    texture->is_morton = true;
    memcpy(texture->byte_of_channel, byte_of_channel, RGBA_SIZE);
}

uint32_t picture_read_killzone_size(struct cursor *in, struct image *image)
{
    image->width = cursor_u32(in);
    image->height = cursor_u32(in);
    uint32_t format = cursor_u32(in);
    cursor_skip(in, WORD);
    image->mips = cursor_u32(in);
    return format;
}

static void find_in_hd(struct decoder *decoder, const struct subject *subject,
                       struct decima_texture *texture)
{
    struct cursor *in = decoder->in;
    struct image *image = &texture->image;
    decoder_start(decoder, object_of(subject));
    cursor_skip(in, 8 * WORD);
    uint32_t format = picture_read_killzone_size(in, image);
    cursor_skip(in, 5 * WORD);
    texture->pixels.inline_range = (struct range){cursor_offset(in), cursor_remaining(in)};
    if (format == HD_ARGB)
        use_morton_order(texture,
                         (const uint8_t[]){[ALPHA] = 0, [RED] = 1, [GREEN] = 2, [BLUE] = 3});
    else if (format == HD_DXT1 || format == HD_DXT5)
        image->format = compressed_format(format, HD_DXT1);
}

/* The channel order of the two 32-bit formats comes from the descriptor, not the format. */
static void follow_descriptor(const uint8_t descriptor[RSX_SIZE], struct decima_texture *texture)
{
    uint8_t sources = descriptor[RSX_AT_SOURCES];
    const uint8_t byte_of_channel[RGBA_SIZE] = {[ALPHA] = sources & 3,
                                                [RED] = sources >> 2 & 3,
                                                [GREEN] = sources >> 4 & 3,
                                                [BLUE] = sources >> 6};
    if ((descriptor[RSX_AT_FORMAT] & ~RSX_UNNORMALISED) == RSX_ARGB &&
        descriptor[RSX_AT_OPERATIONS] == RSX_COPY_ALL)
        use_morton_order(texture, byte_of_channel);
}

static void find_in_killzone_2(struct decoder *decoder, const struct subject *subject,
                               struct decima_texture *texture)
{
    struct cursor *in = decoder->in;
    struct image *image = &texture->image;
    decoder_start(decoder, object_of(subject));
    shape_skip(decoder, "S 1");
    uint32_t shape = cursor_u32(in);
    uint32_t format = picture_read_killzone_size(in, image);
    cursor_skip(in, 10 * WORD);
    uint8_t descriptor[RSX_SIZE] = {0};
    cursor_copy(in, descriptor, sizeof descriptor);
    cursor_skip(in, KILLZONE_2_FILLER);
    texture->pixels.inline_range = (struct range){cursor_offset(in), cursor_remaining(in)};
    if (shape != SHAPE_FLAT && shape != SHAPE_CUBE)
        return;
    image->is_cube = shape == SHAPE_CUBE;
    image->layers = image->is_cube ? CUBE_FACES : 1;
    texture->layer_alignment = KILLZONE_2_FACE_ALIGNMENT;
    if (format == KILLZONE_2_RGBA || format == KILLZONE_2_RGBA_REVERSED)
        follow_descriptor(descriptor, texture);
    else
        image->format = compressed_format(format, KILLZONE_2_DXT1);
}

/* Only flat, compressed textures: the layout of the others is not known. */
static void find_in_killzone_3(struct decoder *decoder, const struct subject *subject,
                               struct decima_texture *texture)
{
    struct texture_header header;
    if (!decoder_seek_tail(decoder, object_of(subject)))
        return;
    tail_read_ps3_texture(decoder, &header);
    if (header.shape != SHAPE_FLAT)
        return;
    texture->image = (struct image){.format = compressed_format(header.format, KILLZONE_3_DXT1),
                                    .width = header.width,
                                    .height = header.height,
                                    .mips = header.mips};
    texture->pixels = header.pixels;
}

struct stream *picture_open_killzone(const struct subject *subject, struct error *error)
{
    const struct core *core = core_of(subject);
    if (core->generation == GENERATION_DESCRIBED)
        return texture_open_picture(subject, core, find_in_hd, error);
    if (core->version == VERSION_KILLZONE_2)
        return texture_open_picture(subject, core, find_in_killzone_2, error);
    return texture_open_picture(subject, core, find_in_killzone_3, error);
}
