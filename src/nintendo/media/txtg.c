/*
 * TXTG, one texture of Tears of the Kingdom, little-endian:
 *
 *     u16 header size, u16 version, "6PK0", u16 width, u16 height, u16 layers, u8 mips,
 *     at 0x18 channel sources, at 0x3C u16 format, at 0x44 the block dimensions minus one
 *     for each surface: u16 layer, u8 mip, u8 1
 *     for each surface: u32 stored size, u32 6
 *     for each surface: a zstd frame of its tiles
 */
#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "codec/zstd.h"
#include "format/formats.h"
#include "media/image_view.h"
#include "nintendo/media/tiling.h"
#include "stream/stream_cursor.h"

enum {
    MAGIC_OFFSET = 4,
    MAGIC_SIZE = 4,
    CHANNELS_OFFSET = 0x18,
    FORMAT_OFFSET = 0x3C,
    BLOCK_DIMENSIONS_OFFSET = 0x44,
    SURFACE_ROWS_SIZE = 12,

    ASTC_FAMILY = 1, /* a family is the high byte of a format */
    MAX_STACK_HEIGHT = 16,
};

/* The file may list surfaces in any order, so the two members are indexed differently. */
struct surface {
    uint32_t index;     /* by row of the file's table: layer * mips + mip */
    struct range frame; /* by that index */
};

struct txtg {
    struct stream *content;
    struct cache *cache;
    uint16_t version, format;
    struct image image;
    struct surface *surfaces;
    struct error fault; /* why there is no picture */
};

static bool probe(struct bytes head, uint64_t size)
{
    (void)size;
    return head.size >= MAGIC_OFFSET + MAGIC_SIZE &&
           memcmp(head.data + MAGIC_OFFSET, "6PK0", MAGIC_SIZE) == 0;
}

static enum pixel_format format_of(uint16_t code, uint8_t block_dimensions)
{
    static const enum pixel_format families[] = {
        [2] = PIXELS_BC1,    [3] = PIXELS_BC1,  [5] = PIXELS_BC3,
        [6] = PIXELS_BC4,    [7] = PIXELS_BC5,  [9] = PIXELS_BC7,
        [10] = PIXELS_RGBA8, [11] = PIXELS_RG8, [12] = PIXELS_R8,
    };
    size_t family = code >> 8;
    if (family == ASTC_FAMILY)
        return pixel_format_astc((block_dimensions >> 4) + 1U, (block_dimensions & 15U) + 1);
    return family < COUNT_OF(families) ? families[family] : PIXELS_UNKNOWN;
}

static bool is_srgb(uint16_t code)
{
    static const uint16_t codes[] = {0x105, 0x109, 0x203, 0x303, 0x305, 0x505};
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (codes[i] == code)
            return true;
    }
    return false;
}

static size_t count_nonzero(const uint8_t *bytes, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += bytes[i] != 0;
    return count;
}

/*
 * The stack height is not stored. If the rows fill under two thirds of a stack, some encoders halve
 * it, and the size is the same either way. The right height is the one that keeps every nonzero
 * byte, since padding is zero.
 */
static void untile(const struct tiling *tiling, struct bytes tiled, uint8_t *rows)
{
    size_t size = (size_t)tiling->row_size * tiling->rows;
    if (tiling->stack_height > 1 &&
        tiling->rows + tiling->rows / 2 < tiling->stack_height * TILE_ROWS) {
        struct tiling halved = {tiling->row_size, tiling->rows, tiling->stack_height / 2};
        size_t nonzero = count_nonzero(tiled.data, tiled.size);
        tiling_to_rows(tiling, tiled.data, rows);
        if (count_nonzero(rows, size) == nonzero)
            return;
        tiling_to_rows(&halved, tiled.data, rows);
        if (count_nonzero(rows, size) == nonzero)
            return;
    }
    tiling_to_rows(tiling, tiled.data, rows);
}

/* A surface may stop at its last used byte, or be padded to whole stacks. */
static bool check_length(const struct tiling *tiling, uint64_t length, struct error *error)
{
    return (length >= (uint64_t)tiling->row_size * tiling->rows &&
            length <= tiling_padded_size(tiling)) ||
           format_error(error, NO_OFFSET,
                        "a surface has %" PRIu64 " bytes, where its format would take %" PRIu64,
                        length, tiling_padded_size(tiling));
}

static bool decode_surface(const struct block_job *job, struct error *error)
{
    const struct tiling *tiling = job->state;
    size_t size = (size_t)tiling_padded_size(tiling);
    SCOPED_FREE uint8_t *tiled = memory_zeroed(size, 1);
    if (!tiled)
        return error_no_memory(error);
    size_t length = 0;
    if (!zstd_decode_within(job->stored, NULL, tiled, size, &length, error) ||
        !check_length(tiling, length, error)) {
        error->offset = NO_OFFSET; /* it counts from the frame, not from the file */
        return false;
    }
    memset(tiled + length, 0, size - length); /* zstd uses spare room for its own work */
    untile(tiling, bytes_of(tiled, size), job->out);
    return true;
}

static struct tiling tiling_of(const struct image *image, uint32_t mip)
{
    struct mip level = image_mip(image, mip);
    return tiling_shrunk((struct tiling){level.row_size, level.rows, MAX_STACK_HEIGHT});
}

static struct stream *open_surface(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error)
{
    static const struct block_codec codec = {.decode = decode_surface, .free_state = free};
    const struct txtg *texture = image->source;
    struct tiling tiling = tiling_of(image, mip);
    struct range frame = texture->surfaces[layer * image->mips + mip].frame;
    if (image_mip(image, mip).size > MIN(frame.size * MAX_ZSTD_RATIO, MAX_CHUNK_SIZE)) {
        format_error(error, frame.offset, "mip %" PRIu32 " is missing or too large", mip);
        return NULL;
    }
    return tiling_stream(texture->cache, &tiling, texture->content, frame, &codec, error);
}

static bool read_header(struct cursor *in, struct txtg *texture)
{
    static const enum channel_source sources[] = {CHANNEL_RED,   CHANNEL_GREEN, CHANNEL_BLUE,
                                                  CHANNEL_ALPHA, CHANNEL_ZERO,  CHANNEL_ONE};
    struct image *image = &texture->image;
    uint16_t header_size = cursor_u16(in);
    texture->version = cursor_u16(in);
    if (!bytes_start_with(cursor_bytes(in, MAGIC_SIZE), "6PK0"))
        return format_error(in->error, MAGIC_OFFSET, "the magic is not 6PK0");
    image->width = cursor_u16(in);
    image->height = cursor_u16(in);
    image->layers = cursor_u16(in);
    image->mips = cursor_u8(in);
    cursor_seek(in, CHANNELS_OFFSET);
    for (size_t i = 0; i < RGBA_SIZE; i++) {
        uint8_t source = cursor_u8(in);
        image->channels[i] = source < COUNT_OF(sources) ? sources[source] : CHANNEL_USUAL;
    }
    texture->format = cursor_u16_at(in, FORMAT_OFFSET);
    cursor_seek(in, BLOCK_DIMENSIONS_OFFSET);
    image->format = format_of(texture->format, cursor_u8(in));
    image->is_srgb = is_srgb(texture->format);
    cursor_seek(in, header_size);
    return cursor_ok(in);
}

static bool read_surfaces(struct cursor *in, struct txtg *texture)
{
    const struct image *image = &texture->image;
    size_t count =
        cursor_count(in, (uint64_t)image->layers * image->mips, SURFACE_ROWS_SIZE, "surfaces");
    if (count == 0)
        return cursor_fail(in, "there are no surfaces");
    struct surface *surfaces = texture->surfaces = memory_zeroed(count, sizeof *surfaces);
    if (!surfaces)
        return error_no_memory(in->error);
    uint64_t offset = cursor_offset(in) + count * SURFACE_ROWS_SIZE;
    for (size_t i = 0; i < count; i++) {
        uint32_t layer = cursor_u16(in);
        uint32_t mip = cursor_u8(in);
        cursor_skip(in, 1);
        if (layer >= image->layers || mip >= image->mips)
            return cursor_fail(in, "there is no layer %" PRIu32 " with mip %" PRIu32, layer, mip);
        surfaces[i].index = layer * image->mips + mip;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t size = cursor_u32(in);
        cursor_skip(in, sizeof(uint32_t));
        surfaces[surfaces[i].index].frame = (struct range){offset, size};
        offset += size;
    }
    return cursor_ok(in);
}

/* The pixel size of some formats is a guess, so it is checked against the largest mip. */
static bool check_layout(struct cursor *in, const struct txtg *texture)
{
    if (!image_check(&texture->image, in->error))
        return false;
    struct range frame = texture->surfaces[0].frame;
    cursor_seek(in, frame.offset);
    struct bytes head = cursor_bytes(in, MIN(frame.size, MAX_ZSTD_HEADER));
    uint64_t length = ZSTD_getFrameContentSize(head.data, head.size);
    if (length == ZSTD_CONTENTSIZE_ERROR)
        return cursor_fail(in, "the largest mip is no zstd frame");
    struct tiling tiling = tiling_of(&texture->image, 0);
    return length == ZSTD_CONTENTSIZE_UNKNOWN || check_length(&tiling, length, in->error);
}

/* Fails only if the header is damaged. */
static bool parse(const struct subject *subject, void *state, size_t *size, struct error *error)
{
    struct txtg *texture = state;
    texture->content = stream_retain(subject->content);
    texture->cache = context_cache(subject->context);
    texture->image = (struct image){.open_surface = open_surface, .source = texture};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in =
        stream_cursor_open(&window, subject->content, ORDER_LITTLE, &texture->fault);
    bool has_header = read_header(in, texture);
    if (has_header && read_surfaces(in, texture)) {
        *size = sizeof *texture->surfaces * texture->image.layers * texture->image.mips;
        check_layout(in, texture);
    }
    return has_header || error_copy(error, &texture->fault);
}

static void clear(void *state)
{
    struct txtg *texture = state;
    stream_release(texture->content);
    free(texture->surfaces);
}

static bool write_header(const struct subject *subject, struct json *json, struct error *error)
{
    const struct txtg *texture = context_parsed(subject, error);
    if (!texture)
        return false;
    json_begin_object(json);
    json_put_string(json, "format", "TXTG");
    json_put_number(json, "version", texture->version);
    image_put_json(json, &texture->image, texture->format, &texture->fault);
    json_end_object(json);
    return true;
}

static struct stream *open_picture(const struct subject *subject, struct error *error)
{
    const struct txtg *texture = context_parsed(subject, error);
    if (texture)
        error_copy(error, &texture->fault);
    return texture && error->code == 0 ? image_view_open(subject, &texture->image, error) : NULL;
}

const struct reader nintendo_txtg_reader = {
    .name = "TXTG texture",
    .games = FROM_TEARS_OF_THE_KINGDOM,
    .extensions = EXTENSIONS(".txtg"),
    .probe = probe,
    .views = VIEWS({".json", LIST_JSON, .json = write_header}, IMAGE_VIEWS(open_picture)),
    .parser = &(const struct parser){sizeof(struct txtg), parse, clear},
};
