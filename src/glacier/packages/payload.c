#include "glacier/packages/payload.h"

#include <inttypes.h>

#include "base/memory.h"
#include "codec/lz4.h"
#include "stream/compose.h"

enum {
    KEY_SIZE = 8,
};

/* Covers the whole package, so that errors give offsets in the file. */
struct unscrambler {
    struct stream stream;
    struct stream *package;
    uint64_t origin; /* where the key starts: at the resource */
};

static void apply_key(uint8_t *bytes, size_t size, size_t phase)
{
    static const uint8_t key_twice[] = "\xDC\x45\xA6\x9C\xD3\x72\x4C\xAB"
                                       "\xDC\x45\xA6\x9C\xD3\x72\x4C\xAB";
    const uint8_t *key = key_twice + phase;
    uint64_t word = load_u64(key, ORDER_LITTLE);
    size_t i = 0;
    for (; size - i >= KEY_SIZE; i += KEY_SIZE)
        store_u64(bytes + i, load_u64(bytes + i, ORDER_LITTLE) ^ word, ORDER_LITTLE);
    for (; i < size; i++)
        bytes[i] ^= key[i % KEY_SIZE];
}

static bool read_unscrambled(struct stream *stream, uint64_t offset, void *to, size_t size,
                             struct error *error)
{
    const struct unscrambler *self = (struct unscrambler *)stream;
    if (!stream_read(self->package, offset, to, size, error))
        return false;
    apply_key(to, size, (size_t)((offset - self->origin) % KEY_SIZE));
    return true;
}

static void destroy_unscrambler(struct stream *stream)
{
    stream_release(((struct unscrambler *)stream)->package);
}

static struct stream *unscramble(struct stream *package, uint64_t origin, struct error *error)
{
    static const struct stream_type type = {.read = read_unscrambled,
                                            .destroy = destroy_unscrambler};
    struct unscrambler *self = stream_new(&type, sizeof *self, package->size, error);
    if (!self)
        return NULL;
    self->package = stream_retain(package);
    self->origin = origin;
    return &self->stream;
}

static struct stream *decompress(struct cache *cache, struct stream *source,
                                 const struct resource *resource, struct error *error)
{
    struct block block = {.stored_offset = resource->offset,
                          .size = resource->size,
                          .stored_size = resource_stored_size(resource)};
    if (!lz4_can_expand_to(block.stored_size, block.size)) {
        format_error(error, resource->offset, "%" PRIu32 " bytes of LZ4 cannot expand to %" PRIu32,
                     block.stored_size, block.size);
        return NULL;
    }
    struct block_table table = {source, memory_zeroed_or_error(1, sizeof block, error), 1,
                                &lz4_codec};
    if (!table.blocks)
        return NULL;
    *table.blocks = block;
    return block_stream_new(cache, &table, error);
}

struct stream *payload_open(struct cache *cache, const struct package *package,
                            const struct resource *resource, struct error *error)
{
    if (resource->size == 0)
        return stream_slice(package->content, 0, 0, error);
    if (resource->offset < package->data_offset) {
        format_error(error, resource->offset, "the resource lies within the package's tables");
        return NULL;
    }
    if (!stream_has_range(package->content, resource->offset, resource_stored_size(resource),
                          error))
        return NULL;
    SCOPED_STREAM struct stream *source =
        resource->size_word & SIZE_WORD_SCRAMBLED
            ? unscramble(package->content, resource->offset, error)
            : stream_retain(package->content);
    if (!source)
        return NULL;
    return resource->size_word & SIZE_WORD_COMPRESSED_SIZE
               ? decompress(cache, source, resource, error)
               : stream_slice(source, resource->offset, resource->size, error);
}
