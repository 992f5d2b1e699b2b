#include "decima/media/texture.h"

#include <inttypes.h>

#include "base/memory.h"
#include "decima/media/morton.h"
#include "decima/media/ps4_tiles.h"
#include "decima/views/streams.h"
#include "format/context.h"
#include "media/image_view.h"
#include "stream/compose.h"

/* The part of a texture's mip chain that is available. */
struct mip_chain {
    const struct decima_texture *texture;
    struct cache *cache;
    struct stream *bytes;
    uint64_t start; /* where `bytes` lie in the whole chain */
    uint32_t first_mip;
};

static uint64_t stored_size(const struct decima_texture *texture, uint32_t mip)
{
    return texture->pixels.is_tiled ? ps4_tiled_size(&texture->image, mip)
                                    : image_mip(&texture->image, mip).size;
}

static uint64_t size_of_mips(const struct decima_texture *texture, uint32_t count)
{
    uint64_t size = 0;
    for (uint32_t mip = 0; mip < count; mip++)
        size += stored_size(texture, mip);
    return size;
}

/* The offset is from the start of the whole chain. */
static struct range locate_surface(const struct decima_texture *texture, uint32_t layer,
                                   uint32_t mip)
{
    const struct image *image = &texture->image;
    uint64_t before = size_of_mips(texture, mip);
    uint64_t size = stored_size(texture, mip);
    uint64_t alignment = texture->layer_alignment;
    if (alignment == 0)
        return (struct range){before * image_layer_count(image) + layer * size, size};
    uint64_t layer_size = size_of_mips(texture, MIN(MAX(image->mips, 1), MAX_IMAGE_MIPS));
    uint64_t stride = round_up(layer_size, alignment);
    return (struct range){layer * stride + before, size};
}

static struct stream *open_surface(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error)
{
    const struct mip_chain *chain = image->source;
    const struct decima_texture *texture = chain->texture;
    struct range range = locate_surface(texture, layer, chain->first_mip + mip);
    struct stream *stored =
        stream_slice(chain->bytes, range.offset - chain->start, range.size, error);
    if (!stored || !(texture->is_morton || texture->pixels.is_tiled))
        return stored;

    struct mip level = image_mip(image, mip);
    struct morton_surface surface = {level.width, level.height};
    memcpy(surface.byte_of_channel, texture->byte_of_channel, RGBA_SIZE);
    struct stream *rows = texture->is_morton
                              ? morton_to_rows(chain->cache, stored, &surface, error)
                              : ps4_tiles_to_rows(chain->cache, stored, image, mip, error);
    stream_release(stored);
    return rows;
}

/* Fails unless the streamed bytes are whole mips: unknown padding would garble the picture. */
static bool count_streamed_mips(const struct decima_texture *texture, uint32_t *count,
                                struct error *error)
{
    uint64_t size = texture->pixels.streamed_size;
    for (*count = 0; *count <= image_mip_count(&texture->image); ++*count) {
        if (locate_surface(texture, 0, *count).offset == size)
            return true;
    }
    return format_error(error, NO_OFFSET, "the %" PRIu64 " streamed bytes are not whole mips",
                        size);
}

static struct stream *join_chain(struct stream *streamed, uint64_t streamed_size,
                                 struct stream *rest, struct error *error)
{
    struct stream *parts[] = {stream_slice(streamed, 0, streamed_size, error), rest};
    struct stream *whole = parts[0] ? stream_join(parts, COUNT_OF(parts), error) : NULL;
    stream_release(parts[0]);
    return whole;
}

static bool open_chain(const struct subject *subject, struct mip_chain *chain, struct error *error)
{
    const struct stored_pixels *pixels = &chain->texture->pixels;
    if (!count_streamed_mips(chain->texture, &chain->first_mip, error))
        return false;
    struct range range = pixels->inline_range;
    SCOPED_STREAM struct stream *rest =
        stream_slice(subject->content, range.offset, range.size, error);
    SCOPED_STREAM struct stream *streamed =
        rest && pixels->source.is_present ? streams_open_source(subject, &pixels->source, error)
                                          : NULL;
    if (streamed) {
        chain->bytes = join_chain(streamed, pixels->streamed_size, rest, error);
        chain->first_mip = 0;
    } else if (rest && error->code == 0) {
        chain->bytes = stream_retain(rest);
        chain->start = pixels->streamed_size;
    }
    return chain->bytes != NULL;
}

static bool has_mip(const struct mip_chain *chain, uint32_t mip)
{
    const struct image *image = &chain->texture->image;
    struct range last = locate_surface(chain->texture, image_layer_count(image) - 1, mip);
    return mip < image_mip_count(image) &&
           range_fits(last.offset - chain->start, last.size, chain->bytes->size);
}

/* A truncated chain gives the mips that it has. */
static struct stream *make_file(const struct subject *subject, const struct mip_chain *chain,
                                struct error *error)
{
    struct image image = chain->texture->image;
    for (image.mips = chain->first_mip; has_mip(chain, image.mips);)
        image.mips++;
    if (image.mips == 0)
        format_error(error, chain->texture->pixels.inline_range.offset,
                     "%" PRIu64 " bytes are too few for the largest mip", chain->bytes->size);
    if (image.mips == chain->first_mip)
        return NULL;
    image_drop_mips(&image, chain->first_mip);
    image.open_surface = open_surface;
    image.source = chain;
    return image_view_open(subject, &image, error);
}

/* Other sizes mean another PS4 tile mode, and those are undocumented. */
static bool has_known_order(const struct decima_texture *texture)
{
    const struct stored_pixels *pixels = &texture->pixels;
    return !pixels->is_tiled || size_of_mips(texture, image_mip_count(&texture->image)) ==
                                    pixels->streamed_size + pixels->inline_range.size;
}

struct stream *texture_open_picture(const struct subject *subject, const struct core *core,
                                    texture_finder *find, struct error *error)
{
    struct decima_texture texture = {0};
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    find(&decoder, subject, &texture);
    bool is_found = cursor_ok(decoder.in) && texture.image.format != PIXELS_UNKNOWN;

    struct mip_chain chain = {&texture, context_cache(subject->context)};
    if (!is_found || !image_check(&texture.image, error) || !has_known_order(&texture) ||
        !open_chain(subject, &chain, error))
        return NULL;
    struct stream *file = make_file(subject, &chain, error);
    stream_release(chain.bytes);
    return file;
}
