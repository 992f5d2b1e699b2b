#include "nintendo/media/bntx.h"

#include <inttypes.h>

#include "base/memory.h"
#include "nintendo/media/tiling.h"
#include "nintendo/signature.h"
#include "nintendo/switch_header.h"
#include "stream/stream_cursor.h"

enum {
    PLATFORM_OFFSET = 0x20,
    COUNT_OFFSET = 0x24,

    TILE_MODE_OFFSET = 0x12,
    MIPS_OFFSET = 0x16,
    FORMAT_OFFSET = 0x1C,
    WIDTH_OFFSET = 0x24,
    DATA_SIZE_OFFSET = 0x50,
    CHANNELS_OFFSET = 0x58,
    NAME_POINTER_OFFSET = 0x60,
    MIP_POINTERS_OFFSET = 0x70,
    RECORD_SIZE = 0x78,

    TILE_MODE_TILED = 0,
    TILE_MODE_ROWS = 1,
    SHAPE_CUBE = 3,
    SHAPE_CUBE_ARRAY = 8,

    /* A format is a layout in its second byte and a type of number in its first. */
    TYPE_UNORM = 1,
    TYPE_SRGB = 6,
    FIRST_ASTC_LAYOUT = 0x2D,
};

/* sRGB is looked up as unorm. 5-6-5 is left out, since its channel order is not known. */
static const struct {
    uint16_t code;
    enum pixel_format format;
} formats[] = {
    {0x0201, PIXELS_R8},
    {0x0202, PIXELS_R8_SNORM},
    {0x0901, PIXELS_RG8},
    {0x0902, PIXELS_RG8_SNORM},
    {0x0A01, PIXELS_R16},
    {0x0A02, PIXELS_R16_SNORM},
    {0x0A05, PIXELS_R16_FLOAT},
    {0x0B01, PIXELS_RGBA8},
    {0x0B02, PIXELS_RGBA8_SNORM},
    {0x0C01, PIXELS_BGRA8},
    {0x0E01, PIXELS_RGB10A2},
    {0x0F05, PIXELS_RG11B10_FLOAT},
    {0x0F0A, PIXELS_RG11B10_FLOAT},
    {0x1501, PIXELS_RGBA16},
    {0x1502, PIXELS_RGBA16_SNORM},
    {0x1505, PIXELS_RGBA16_FLOAT},
    {0x1905, PIXELS_RGBA32_FLOAT},
    {0x1A01, PIXELS_BC1},
    {0x1B01, PIXELS_BC2},
    {0x1C01, PIXELS_BC3},
    {0x1D01, PIXELS_BC4},
    {0x1D02, PIXELS_BC4_SNORM},
    {0x1E01, PIXELS_BC5},
    {0x1E02, PIXELS_BC5_SNORM},
    {0x1F05, PIXELS_BC6H_SIGNED},
    {0x1F0A, PIXELS_BC6H},
    {0x2001, PIXELS_BC7},
};

bool bntx_probe(struct bytes head, uint64_t size)
{
    (void)size;
    return head.size >= COUNT_OFFSET && memcmp(head.data, BNTX_MAGIC, BNTX_MAGIC_SIZE) == 0 &&
           memcmp(head.data + PLATFORM_OFFSET, "NX  ", COUNT_OFFSET - PLATFORM_OFFSET) == 0;
}

bool bntx_read(struct stream *content, struct bntx *set, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, content, ORDER_LITTLE, error);
    signature_read(in, "BNTX", SWITCH_MARK_OFFSET);
    cursor_seek(in, PLATFORM_OFFSET);
    if (!bytes_start_with(cursor_bytes(in, COUNT_OFFSET - PLATFORM_OFFSET), "NX  ") ||
        in->order != ORDER_LITTLE)
        cursor_fail(in, "the textures are not for the Switch");
    set->content = content;
    set->texture_count = (uint32_t)cursor_count(in, cursor_u32(in), RECORD_SIZE, "textures");
    set->records = cursor_u64(in);
    cursor_seek(in, set->records);
    return cursor_ok(in);
}

static enum pixel_format format_of(uint32_t code)
{
    uint32_t layout = code >> 8;
    uint32_t type = (code & 0xFF) == TYPE_SRGB ? TYPE_UNORM : code & 0xFF;
    if (type == TYPE_UNORM && layout - FIRST_ASTC_LAYOUT <= PIXELS_ASTC_12X12 - PIXELS_ASTC_4X4)
        return PIXELS_ASTC_4X4 + (layout - FIRST_ASTC_LAYOUT);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].code == (layout << 8 | type))
            return formats[i].format;
    }
    return PIXELS_UNKNOWN;
}

static struct tiling tiling_of(const struct image *image, uint32_t mip)
{
    const struct bntx_texture *texture = image->source;
    struct mip level = image_mip(image, mip);
    struct tiling tiling = {level.row_size, level.rows,
                            texture->tile_mode == TILE_MODE_ROWS ? UNTILED : texture->stack_height};
    return mip == 0 ? tiling : tiling_shrunk(tiling);
}

static uint64_t layer_size(const struct image *image)
{
    return ((const struct bntx_texture *)image->source)->data_size / image_layer_count(image);
}

static bool decode_surface(const struct block_job *job, struct error *error)
{
    (void)error;
    tiling_to_rows(job->state, job->stored.data, job->out);
    return true;
}

static struct stream *open_surface(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error)
{
    static const struct block_codec codec = {.decode = decode_surface, .free_state = free};
    const struct bntx_texture *texture = image->source;
    struct tiling tiling = tiling_of(image, mip);
    struct range range = {texture->mip_offsets[mip] + layer * layer_size(image),
                          tiling_used_size(&tiling)};
    return tiling_stream(texture->cache, &tiling, texture->content, range, &codec, error);
}

static void read_fields(struct cursor *in, struct bntx_texture *texture)
{
    static const enum channel_source sources[] = {CHANNEL_ZERO,  CHANNEL_ONE,  CHANNEL_RED,
                                                  CHANNEL_GREEN, CHANNEL_BLUE, CHANNEL_ALPHA};
    struct image *image = &texture->image;
    *image = (struct image){.open_surface = open_surface, .source = texture};
    texture->tile_mode = cursor_u16_at(in, texture->offset + TILE_MODE_OFFSET);
    image->mips = cursor_u16_at(in, texture->offset + MIPS_OFFSET);
    texture->format = cursor_u32_at(in, texture->offset + FORMAT_OFFSET);
    image->format = format_of(texture->format);
    image->is_srgb = (texture->format & 0xFF) == TYPE_SRGB;
    image->width = cursor_u32_at(in, texture->offset + WIDTH_OFFSET);
    image->height = cursor_u32(in);
    image->depth = cursor_u32(in);
    image->layers = cursor_u32(in);
    texture->stack_height = 1U << (cursor_u32(in) & 7);
    texture->data_size = cursor_u32_at(in, texture->offset + DATA_SIZE_OFFSET);
    cursor_seek(in, texture->offset + CHANNELS_OFFSET);
    for (size_t i = 0; i < RGBA_SIZE; i++) {
        uint8_t source = cursor_u8(in);
        image->channels[i] = source < COUNT_OF(sources) ? sources[source] : CHANNEL_USUAL;
    }
    uint8_t shape = cursor_u8(in);
    image->is_cube = (shape == SHAPE_CUBE || shape == SHAPE_CUBE_ARRAY) && image->layers > 0 &&
                     image->layers % CUBE_FACES == 0;
}

static void follow_pointer(struct cursor *in, uint64_t offset)
{
    cursor_seek(in, offset);
    cursor_seek(in, cursor_u64(in));
}

bool bntx_read_texture(const struct bntx *set, uint32_t index, struct bntx_texture *texture,
                       struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, set->content, ORDER_LITTLE, error);
    follow_pointer(in, set->records + index * sizeof(uint64_t));
    *texture = (struct bntx_texture){.content = set->content, .offset = cursor_offset(in)};
    if (!bytes_start_with(cursor_bytes(in, strlen("BRTI")), "BRTI"))
        cursor_fail(in, "the record's magic is not BRTI");
    read_fields(in, texture);

    follow_pointer(in, texture->offset + MIP_POINTERS_OFFSET);
    for (uint32_t i = 0; i < MIN(MAX(texture->image.mips, 1), MAX_IMAGE_MIPS); i++)
        texture->mip_offsets[i] = cursor_u64(in);

    follow_pointer(in, texture->offset + NAME_POINTER_OFFSET);
    size_t length = cursor_u16(in);
    cursor_copy(in, texture->name, MIN(length, sizeof texture->name - 1));
    return cursor_ok(in) || error_prefix(error, "texture %" PRIu32 ": ", index);
}

/* Whether each layer has room of its own in the file, for all of its mips. */
static bool check_data(const struct image *image, struct error *error)
{
    const struct bntx_texture *texture = image->source;
    uint64_t before_last_layer = (image_layer_count(image) - 1) * layer_size(image);
    for (uint32_t mip = 0; mip < image_mip_count(image); mip++) {
        struct tiling tiling = tiling_of(image, mip);
        uint64_t size = tiling_used_size(&tiling);
        if (image->layers > 1 && size > layer_size(image))
            return format_error(error, texture->offset + DATA_SIZE_OFFSET, "the layers overlap");
        if (!stream_has_range(texture->content, texture->mip_offsets[mip], before_last_layer + size,
                              error))
            return error_prefix(error, "mip %" PRIu32 ": ", mip);
    }
    return true;
}

bool bntx_check_texture(const struct bntx_texture *texture, struct error *error)
{
    const struct image *image = &texture->image;
    if (image->depth > 1)
        return format_error(error, NO_OFFSET, "the tiling of volumes is not established");
    if (texture->tile_mode != TILE_MODE_TILED && texture->tile_mode != TILE_MODE_ROWS)
        return format_error(error, NO_OFFSET, "tile mode %u is undocumented", texture->tile_mode);
    return image_check(image, error) && check_data(image, error);
}
