#include "glacier/media/texture.h"

#include "base/cursor.h"
#include "base/memory.h"

enum {
    SIGNATURE = 1,
    FLAG_SWIZZLED = 1,
    SHAPE_FLAT = 0,
    MAX_HEADER = 152,
    FIRST_MIP_OFFSET = 145,
};

static const struct layout {
    unsigned game;
    uint32_t flags_offset, header_size;
    uint32_t atlas_offset; /* the usual value of that field */
} layouts[] = {{2, 8, 144, 144}, {3, 8, 152, 152}, {1, 12, 92, 84}};

static enum pixel_format format_of(uint16_t code)
{
    static const enum pixel_format formats[] = {
        [0x0A] = PIXELS_RGBA16_FLOAT, [0x1C] = PIXELS_RGBA8, [0x34] = PIXELS_RG8,
        [0x42] = PIXELS_A8,           [0x49] = PIXELS_BC1,   [0x4C] = PIXELS_BC2,
        [0x4F] = PIXELS_BC3,          [0x52] = PIXELS_BC4,   [0x55] = PIXELS_BC5,
        [0x5A] = PIXELS_BC7,
    };
    return code < COUNT_OF(formats) ? formats[code] : PIXELS_UNKNOWN;
}

static void read_offsets(struct cursor *in, uint32_t offsets[MAX_TEXTURE_MIPS + 1])
{
    for (size_t i = 1; i <= MAX_TEXTURE_MIPS; i++)
        offsets[i] = cursor_u32(in);
}

static void read_fields(struct cursor *in, const struct layout *layout,
                        struct glacier_texture *texture)
{
    struct image *image = &texture->image;
    texture->use = cursor_u16(in);
    texture->flags = cursor_u32_at(in, layout->flags_offset);
    image->width = cursor_u16(in);
    image->height = cursor_u16(in);
    texture->format = cursor_u16(in);
    image->format = format_of(texture->format);
    image->mips = cursor_u8(in);
    cursor_skip(in, 1);
    image->is_cube = cursor_u8(in) == CUBE_FACES && layout->game == 3;
    image->layers = image->is_cube ? CUBE_FACES : 1;
    uint8_t shape = cursor_u8(in);
    texture->shape = layout->game == 2 ? SHAPE_FLAT : shape;
    cursor_skip(in, 2);
    read_offsets(in, texture->offsets);
    if (layout->game == 1)
        memcpy(texture->stored_offsets, texture->offsets, sizeof texture->offsets);
    else
        read_offsets(in, texture->stored_offsets);
    texture->atlas_size = cursor_u32(in);
    texture->data_offset = (uint64_t)layout->header_size + texture->atlas_size;
}

/* The header does not name its game. Returns a score for how well this layout fits; 0 if not. */
static unsigned try_layout(struct bytes head, const struct layout *layout,
                           struct glacier_texture *texture)
{
    struct error ignored = {0};
    struct cursor in = cursor_over(head, ORDER_LITTLE, &ignored);
    *texture = (struct glacier_texture){.game = layout->game};
    if (head.size < layout->header_size || cursor_u16(&in) != SIGNATURE)
        return 0;
    read_fields(&in, layout, texture);
    if (texture->image.mips == 0 || texture->image.mips > MAX_TEXTURE_MIPS)
        return 0;
    bool has_usual_offset = cursor_u32(&in) == layout->atlas_offset;
    bool has_fitting_size =
        image_check(&texture->image, &ignored) && texture_mip_is_valid(texture, 0);
    return (has_fitting_size ? 2U : 0U) + has_usual_offset;
}

/* The older games do not store it. The file holds the smallest mips, so its size tells. */
static uint32_t infer_first_mip(const struct glacier_texture *texture, uint64_t file_size)
{
    uint32_t end = texture->stored_offsets[texture->image.mips];
    if (texture->data_offset + end <= file_size)
        return 0;
    uint32_t mip = 0;
    while (mip < texture->image.mips &&
           texture->data_offset + end - texture->stored_offsets[mip] != file_size)
        mip++;
    return mip;
}

bool texture_read(struct stream *content, struct glacier_texture *texture, struct error *error)
{
    uint8_t storage[MAX_HEADER];
    struct bytes head = bytes_of(storage, (size_t)MIN(content->size, sizeof storage));
    if (!stream_read(content, 0, storage, head.size, error))
        return false;
    unsigned best_score = 0;
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct glacier_texture candidate;
        unsigned score = try_layout(head, &layouts[i], &candidate);
        if (score > best_score) {
            best_score = score;
            *texture = candidate;
        }
    }
    if (best_score == 0)
        return format_error(error, 0, "this is no texture header of HITMAN, HITMAN 2 or HITMAN 3");
    uint32_t mips = texture->image.mips;
    texture->is_compressed = memcmp(texture->offsets, texture->stored_offsets,
                                    (mips + 1) * sizeof *texture->offsets) != 0;
    texture->first_mip = texture->game == 3 ? MIN(storage[FIRST_MIP_OFFSET], mips)
                                            : infer_first_mip(texture, content->size);
    return true;
}

bool texture_mip_is_valid(const struct glacier_texture *texture, uint32_t mip)
{
    const struct image *image = &texture->image;
    return texture->offsets[mip] + image->layers * image_mip(image, mip).size ==
               texture->offsets[mip + 1] &&
           texture->stored_offsets[mip] < texture->stored_offsets[mip + 1];
}

bool texture_check(const struct glacier_texture *texture, struct error *error)
{
    if (texture->shape != SHAPE_FLAT || texture->flags & FLAG_SWIZZLED)
        return format_error(
            error, NO_OFFSET,
            "the layout of volumes, swizzled textures and older cubes is not established");
    if (!image_check(&texture->image, error))
        return false;
    return texture_mip_is_valid(texture, 0) ||
           format_error(error, NO_OFFSET, "the largest mip's size does not fit its measures");
}
