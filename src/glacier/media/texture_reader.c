/* A TEXT's views: its header, and its picture, from its TEXD or else from its own mips. */
#include "codec/lz4.h"
#include "format/formats.h"
#include "glacier/media/texture.h"
#include "glacier/meta/references.h"
#include "glacier/packages/resource_search.h"
#include "media/image_view.h"
#include "stream/compose.h"

/* Consecutive mips of a texture, and where they are. */
struct stored_mips {
    const struct glacier_texture *texture;
    struct cache *cache;
    struct stream *file;
    uint64_t offset;
    uint32_t first, count;
    struct stream **opened; /* for each mip; the faces of a cube share it */
};

static struct range range_of_mip(const struct stored_mips *chain, uint32_t mip)
{
    const uint32_t *offsets = &chain->texture->stored_offsets[chain->first];
    return (struct range){chain->offset + offsets[mip] - offsets[0],
                          offsets[mip + 1] - offsets[mip]};
}

/* Counts the mips that the file has whole; a modded one may stop short. */
static void count_mips(struct stored_mips *chain)
{
    const struct glacier_texture *texture = chain->texture;
    for (chain->count = 0; chain->first + chain->count < image_mip_count(&texture->image);
         chain->count++) {
        uint32_t mip = chain->first + chain->count;
        struct range stored = range_of_mip(chain, chain->count);
        if (!texture_mip_is_valid(texture, mip) ||
            !range_fits(stored.offset, stored.size, chain->file->size) ||
            !lz4_can_expand_to(stored.size, texture->offsets[mip + 1] - texture->offsets[mip]))
            break;
    }
}

static struct stream *open_mip(const struct stored_mips *chain, uint32_t mip, uint64_t size,
                               struct error *error)
{
    struct range range = range_of_mip(chain, mip);
    SCOPED_STREAM struct stream *stored =
        stream_slice(chain->file, range.offset, range.size, error);
    if (!stored)
        return NULL;
    return chain->texture->is_compressed
               ? block_stream_single(chain->cache, stored, size, &lz4_codec, NULL, error)
               : stream_retain(stored);
}

static struct stream *open_surface(const struct image *image, uint32_t layer, uint32_t mip,
                                   struct error *error)
{
    const struct stored_mips *chain = image->source;
    uint64_t size = image_mip(image, mip).size;
    if (!chain->opened[mip])
        chain->opened[mip] = open_mip(chain, mip, image->layers * size, error);
    return chain->opened[mip] ? stream_slice(chain->opened[mip], layer * size, size, error) : NULL;
}

/* NULL with no error if there is none. An error is dropped if the TEXT has every mip itself. */
static struct stream *open_texd(const struct subject *subject,
                                const struct glacier_texture *texture, struct error *error)
{
    struct error fault = {0};
    const struct references *references = context_parsed(subject, &fault);
    struct stream *texd = NULL;
    if (references && references->count > 0)
        texd = resource_open(subject->context, references->ids[0], "TEXD", NULL, &fault);
    if (fault.code != 0 && texture->first_mip > 0)
        error_copy(error, &fault);
    return texd;
}

/* Where the TEXD's mips start. False if it cannot be this texture's. */
static bool locate_full_chain(const struct glacier_texture *texture, struct stream *texd,
                              uint64_t *offset)
{
    uint32_t size = texture->stored_offsets[texture->image.mips];
    *offset = texture->game == 3 ? 0 : texture->data_offset;
    /* If the size fits a header like the TEXT's, trust it and avoid decompressing the TEXD. */
    if (texture->game != 3 && *offset + size != texd->size) {
        struct glacier_texture own;
        struct error ignored = {0};
        if (!texture_read(texd, &own, &ignored) || own.format != texture->format ||
            own.image.width != texture->image.width || own.image.height != texture->image.height)
            return false;
        *offset = own.data_offset;
    }
    /*
     * A mod may replace only one of the pair. Larger dimensions or formats at least double the
     * size.
     */
    return range_fits(*offset, size, texd->size) && texd->size - *offset - size <= size / 2;
}

/* On success the caller releases `chain->file`. */
static bool open_chain(const struct subject *subject, const struct glacier_texture *texture,
                       struct stored_mips *chain, struct error *error)
{
    if (!texture_check(texture, error))
        return false;
    *chain = (struct stored_mips){texture, context_cache(subject->context),
                                  open_texd(subject, texture, error)};
    if (error->code != 0)
        return false;
    if (!chain->file || !locate_full_chain(texture, chain->file, &chain->offset)) {
        stream_release(chain->file);
        chain->file = stream_retain(subject->content);
        chain->offset = texture->data_offset;
        chain->first = texture->first_mip;
    }
    count_mips(chain);
    if (chain->count > 0)
        return true;
    stream_release(chain->file);
    format_error(error, texture->data_offset, "no whole mip is here");
    return error_remedy(error, "put its .meta and its TEXD beside it, or give -o base=");
}

static struct stream *open_picture(const struct subject *subject, struct error *error)
{
    struct glacier_texture texture;
    struct stored_mips chain;
    if (!texture_read(subject->content, &texture, error) ||
        !open_chain(subject, &texture, &chain, error))
        return NULL;
    struct image image = texture.image;
    image_drop_mips(&image, chain.first);
    image.mips = chain.count;
    image.open_surface = open_surface;
    image.source = &chain;
    struct stream *opened[MAX_TEXTURE_MIPS] = {0};
    chain.opened = opened;
    struct stream *picture = image_view_open(subject, &image, error);
    for (size_t i = 0; i < MAX_TEXTURE_MIPS; i++)
        stream_release(opened[i]);
    stream_release(chain.file);
    return picture;
}

static bool write_header(const struct subject *subject, struct json *json, struct error *error)
{
    static const char *const games[] = {NULL, "HITMAN", "HITMAN 2", "HITMAN 3"};
    struct glacier_texture texture;
    if (!texture_read(subject->content, &texture, error))
        return false;
    struct error fault = {0};
    if (texture_check(&texture, &fault) && texture.first_mip > 0)
        context_parsed(subject, &fault);
    json_begin_object(json);
    json_put_string(json, "game", games[texture.game]);
    json_put_number(json, "use", texture.use);
    json_put_number(json, "flags", texture.flags);
    json_put_number(json, "atlas_size", texture.atlas_size);
    json_put_bool(json, "lz4", texture.is_compressed);
    json_put_number(json, "first_inline_mip", texture.first_mip);
    image_put_json(json, &texture.image, texture.format, &fault);
    json_end_object(json);
    return true;
}

/* Ordinary text files end in .text too, so in lower case the name must hold an id. */
static bool accepts_name(const char *name)
{
    return strcmp(strrchr(name, '.'), ".TEXT") == 0 || resource_name_is_valid(name);
}

const struct reader glacier_texture_reader = {
    .name = "Glacier texture",
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".text"),
    .accepts_name = accepts_name,
    .parser = &references_parser,
    .views = VIEWS({".json", LIST_JSON, .json = write_header}, IMAGE_VIEWS(open_picture)),
};
