/*
 * The textures of Killzone on PS2. The header is little-endian words of 32 bits:
 *
 *     is inline, is in rows, 6 words; width, height, format, 1 word, mips;
 *     the number of chunks, and the size of each
 *
 * The chunks follow it, or are the object's range of the stream file. They hold the mips, cut at
 * any point, and the last chunk of an indexed format is its palette.
 */
#include <inttypes.h>
#include <limits.h>

#include "base/memory.h"
#include "decima/media/pictures.h"
#include "decima/media/ps2_pixels.h"
#include "decima/views/streams.h"
#include "decima/views/views.h"
#include "format/context.h"
#include "media/image_view.h"
#include "stream/compose.h"

enum {
    WORD = 4,
    PALETTE_HEADER_SIZE = 0x10,
    LOADING_SCREEN_SIDE = 512,
};

struct ps2_format {
    unsigned bits; /* 0 if it is not known */
    enum ps2_meaning meaning;
    uint32_t palette_chunk_size;
};

static const struct ps2_format formats[] = {
    [0] = {4, PS2_INDEX, 0x100}, /* INDEX_4 */
    [1] = {8, PS2_INDEX, 0x500}, /* INDEX_8 */
    [2] = {4, PS2_ALPHA},        /* ALPHA_4 */
    [3] = {8, PS2_ALPHA},        /* ALPHA_8 */
    [4] = {8, PS2_GREY},         /* GLOW_8, which the game colours as it runs */
    [5] = {32, PS2_COLOUR},      /* RGBA_8888 */
    [13] = {24, PS2_COLOUR},     /* RGB_888 */
};

struct ps2_texture {
    struct image image;
    struct ps2_format format;
    bool is_inline;
    struct range chunks; /* all of them; the offset is in the core, and holds if they are inline */
    struct cache *cache;
    struct stream *pixels, *palette;
};

static void close_texture(struct ps2_texture *texture)
{
    stream_release(texture->pixels);
    stream_release(texture->palette);
}

static void read_chunk_sizes(struct cursor *in, struct ps2_texture *texture)
{
    uint32_t last = 0;
    for (size_t left = cursor_count(in, cursor_u32(in), WORD, "chunks"); left > 0; left--) {
        last = cursor_u32(in);
        texture->chunks.size += last;
    }
    texture->chunks.offset = cursor_offset(in);
    uint32_t expected = texture->format.palette_chunk_size;
    if (expected != 0 && last != expected)
        cursor_fail(in, "the palette has %" PRIu32 " bytes, where its format takes %" PRIu32, last,
                    expected);
    if (texture->is_inline)
        cursor_skip(in, texture->chunks.size);
}

/* False with no error for a placeholder, and for a layout that no known file has. */
static bool read_header(const struct subject *subject, struct ps2_texture *texture,
                        struct error *error)
{
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core_of(subject));
    decoder_start(&decoder, object_of(subject));
    struct cursor *in = decoder.in;
    texture->is_inline = cursor_u32(in) != 0;
    bool is_in_rows = cursor_u32(in) != 0;
    cursor_skip(in, 6 * WORD);
    uint32_t format = picture_read_killzone_size(in, &texture->image);
    if (format < COUNT_OF(formats) && !is_in_rows)
        texture->format = formats[format];
    if (texture->format.bits != 0)
        read_chunk_sizes(in, texture);
    return cursor_ok(in) ? texture->format.bits != 0 : error_copy(error, &decoder.error);
}

/* Their colours may start at the palette's first byte instead; which is right is not known. */
static bool is_loading_screen(const struct core *core, const struct ps2_texture *texture)
{
    return core->object_count == 1 && texture->is_inline && texture->format.meaning == PS2_INDEX &&
           texture->format.bits == CHAR_BIT && texture->image.width == LOADING_SCREEN_SIDE &&
           texture->image.height == LOADING_SCREEN_SIDE;
}

static struct ps2_surface surface_of(const struct ps2_texture *texture, uint32_t mip)
{
    struct mip level = image_mip(&texture->image, mip);
    return (struct ps2_surface){level.width, level.height, texture->format.bits,
                                texture->format.meaning, texture->palette};
}

static uint64_t size_of_mips(const struct ps2_texture *texture, uint32_t count)
{
    uint64_t size = 0;
    for (uint32_t mip = 0; mip < count; mip++) {
        struct ps2_surface surface = surface_of(texture, mip);
        size += ps2_stored_size(&surface);
    }
    return size;
}

/* Up to the first whose order is not known. */
static uint32_t count_usable_mips(const struct ps2_texture *texture)
{
    uint32_t count = 0;
    for (; count < image_mip_count(&texture->image); count++) {
        struct ps2_surface surface = surface_of(texture, count);
        if (!ps2_has_known_order(&surface))
            break;
    }
    return count;
}

/* False with no error if the stream file is missing. */
static bool open_chunks(const struct subject *subject, struct ps2_texture *texture,
                        struct error *error)
{
    struct range range = texture->chunks;
    SCOPED_STREAM struct stream *chunks =
        texture->is_inline ? stream_slice(subject->content, range.offset, range.size, error)
                           : streams_open_object(subject, error);
    if (!chunks)
        return false;
    if (chunks->size < range.size)
        return format_error(error, range.offset,
                            "chunks of %" PRIu64 " bytes do not fit a stream range of %" PRIu64,
                            range.size, chunks->size);
    uint64_t room = range.size - texture->format.palette_chunk_size;
    uint64_t needed = size_of_mips(texture, texture->image.mips);
    if (room < needed)
        return format_error(error, range.offset,
                            "%" PRIu64 " bytes are too few for mips of %" PRIu64, room, needed);
    texture->pixels = stream_retain(chunks);
    if (texture->format.meaning == PS2_INDEX)
        texture->palette = stream_slice(chunks, room + PALETTE_HEADER_SIZE,
                                        (uint64_t)RGBA_SIZE << texture->format.bits, error);
    return texture->format.meaning != PS2_INDEX || texture->palette;
}

static struct stream *open_surface(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error)
{
    (void)layer;
    const struct ps2_texture *texture = image->source;
    struct ps2_surface surface = surface_of(texture, mip);
    SCOPED_STREAM struct stream *stored =
        stream_slice(texture->pixels, size_of_mips(texture, mip), ps2_stored_size(&surface), error);
    return stored ? ps2_pixels_to_rows(texture->cache, stored, &surface, error) : NULL;
}

struct stream *picture_open_ps2(const struct subject *subject, struct error *error)
{
    SCOPED(close_texture) struct ps2_texture texture = {.cache = context_cache(subject->context)};
    struct image *image = &texture.image;
    *image = (struct image){PIXELS_RGBA8, .open_surface = open_surface, .source = &texture};
    if (!read_header(subject, &texture, error) || !image_check(image, error) ||
        is_loading_screen(core_of(subject), &texture))
        return NULL;
    image->mips = count_usable_mips(&texture);
    if (image->mips == 0 || !open_chunks(subject, &texture, error))
        return NULL;
    return image_view_open(subject, image, error);
}
