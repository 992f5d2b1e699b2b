/* The textures of Horizon Zero Dawn and Death Stranding. */
#include "base/memory.h"
#include "decima/media/pictures.h"
#include "decima/views/views.h"

/* By EPixelFormat. */
static const enum pixel_format formats[] = {
    [12] = PIXELS_RGBA8,     [15] = PIXELS_RGBA32_FLOAT,  [17] = PIXELS_RG32_FLOAT,
    [18] = PIXELS_R32_FLOAT, [19] = PIXELS_RGBA16_FLOAT,  [21] = PIXELS_RG16_FLOAT,
    [22] = PIXELS_R16_FLOAT, [26] = PIXELS_RGBA16,        [27] = PIXELS_RG16,
    [28] = PIXELS_R16,       [29] = PIXELS_RGBA8,         [30] = PIXELS_RG8,
    [31] = PIXELS_R8,        [35] = PIXELS_RGBA16_SNORM,  [36] = PIXELS_RG16_SNORM,
    [37] = PIXELS_R16_SNORM, [38] = PIXELS_RGBA8_SNORM,   [39] = PIXELS_RG8_SNORM,
    [40] = PIXELS_R8_SNORM,  [59] = PIXELS_RG11B10_FLOAT, [60] = PIXELS_RGB10A2,
    [66] = PIXELS_BC1,       [67] = PIXELS_BC2,           [68] = PIXELS_BC3,
    [69] = PIXELS_BC4,       [70] = PIXELS_BC4_SNORM,     [71] = PIXELS_BC5,
    [72] = PIXELS_BC5_SNORM, [73] = PIXELS_BC6H,          [74] = PIXELS_BC6H_SIGNED,
    [75] = PIXELS_BC7,
};

static void describe(const struct texture_header *header, struct decima_texture *texture)
{
    if (header->format >= COUNT_OF(formats) || header->shape > SHAPE_ARRAY ||
        (header->pixels.is_tiled && header->shape != SHAPE_FLAT))
        return;
    struct image *image = &texture->image;
    *image = (struct image){.format = formats[header->format],
                            .width = header->width,
                            .height = header->height,
                            .mips = header->mips,
                            .is_cube = header->shape == SHAPE_CUBE};
    if (header->shape == SHAPE_VOLUME)
        image->depth = 1U << MIN(header->slices & UINT8_MAX, MAX_IMAGE_MIPS);
    else if (header->shape != SHAPE_FLAT)
        image->layers = image->is_cube ? CUBE_FACES : header->slices;
    texture->pixels = header->pixels;
}

void picture_read_horizon_texture(struct decoder *decoder, struct decima_texture *texture)
{
    struct texture_header header;
    tail_read_image(decoder, NULL, &header);
    describe(&header, texture);
}

/* Bytes left over mean a header in some other layout. */
static void find_single(struct decoder *decoder, const struct subject *subject,
                        struct decima_texture *texture)
{
    if (!decoder_seek_tail(decoder, object_of(subject)))
        return;
    picture_read_horizon_texture(decoder, texture);
    decoder_expect_end(decoder);
}

static void find_ui(struct decoder *decoder, const struct subject *subject,
                    struct decima_texture *texture)
{
    struct texture_header normal = {0};
    struct texture_header large = {0};
    if (!decoder_seek_tail(decoder, object_of(subject)))
        return;
    tail_read_ui_images(decoder, &normal, &large);
    decoder_expect_end(decoder);
    bool wants_large = bytes_start_with(bytes_of_string(subject->view->suffix), ".large.");
    describe(wants_large ? &large : &normal, texture);
}

static void find_first_listed(struct decoder *decoder, const struct subject *subject,
                              struct decima_texture *texture)
{
    if (decoder_seek_tail(decoder, object_of(subject)) && tail_read_image_count(decoder) > 0)
        picture_read_horizon_texture(decoder, texture);
}

struct stream *picture_open_texture(const struct subject *subject, struct error *error)
{
    return texture_open_picture(subject, core_of(subject), find_single, error);
}

struct stream *picture_open_ui(const struct subject *subject, struct error *error)
{
    return texture_open_picture(subject, core_of(subject), find_ui, error);
}

struct stream *picture_open_first_listed(const struct subject *subject, struct error *error)
{
    return texture_open_picture(subject, core_of(subject), find_first_listed, error);
}
