#include "stream/blocks.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/cache.h"

#define MAX_PARTIAL_DECODE (16 * KIB)
#define MAX_PEEKED_INPUT (132 * KIB) /* zstd decodes nothing less than a block of 128 KiB */

enum {
    RECENT_PARTIAL_DECODES = 64,
    LONG_AGO = 1,
};

struct block_stream {
    struct stream stream;
    struct block_table table;
    struct cache *cache;
    uint64_t owner;
    atomic_uint partial_count;
    /*
     * Only with decode_start. For each block: 0 until it has been decoded whole, then LONG_AGO or
     * the count at its last partial decode.
     */
    atomic_uint last_partial[];
};

struct block_request {
    struct block_stream *self;
    size_t index;
};

static bool decode_block(void *argument, struct cache_item *item, struct error *error)
{
    const struct block_request *request = argument;
    const struct block_table *table = &request->self->table;
    const struct block *block = &table->blocks[request->index];
    SCOPED(loan_return) struct loan stored = {0};
    if (table->source &&
        !stream_borrow(table->source, block->stored_offset, block->stored_size, &stored, error))
        return false;

    uint8_t *out = memory_new((size_t)block->size + BLOCK_SLACK);
    struct block_job job = {table->state, request->index, block, stored.bytes, out};
    bool decoded = out ? table->codec->decode(&job, error) : error_no_memory(error);
    if (!decoded) {
        free(out);
        return false;
    }
    if (table->codec->decode_start)
        request->self->last_partial[request->index] = LONG_AGO;
    if (!table->codec->only_copies)
        cache_count_decompression(request->self->cache);
    *item = (struct cache_item){out, (size_t)block->size + BLOCK_SLACK, CACHE_CHUNK, free};
    return true;
}

/* Decodes the first `size` bytes of a block from at most `input_size` of its own. NULL if it
 * cannot. */
static uint8_t *decode_prefix(const struct block_stream *self, size_t index, size_t size,
                              uint64_t input_size,
                              bool (*decode)(const struct block_job *job, size_t size))
{
    const struct block *block = &self->table.blocks[index];
    struct error ignored = {0}; /* decoding it whole will meet the same */
    SCOPED(loan_return) struct loan stored = {0};
    int outer = transient_watch();
    uint8_t *out = memory_new(size + BLOCK_SLACK);
    bool is_decoded =
        out &&
        stream_borrow(self->table.source, block->stored_offset, MIN(input_size, block->stored_size),
                      &stored, &ignored) &&
        decode(&(struct block_job){self->table.state, index, block, stored.bytes, out}, size);
    transient_dismiss(outer);
    if (is_decoded)
        return out;
    free(out);
    return NULL;
}

static bool peek_block(struct stream *stream, void *to, size_t size)
{
    const struct block_stream *self = (struct block_stream *)stream;
    const struct block_table *table = &self->table;
    SCOPED_FREE uint8_t *out =
        table->codec->peek && size <= table->blocks[0].size
            ? decode_prefix(self, 0, size, MAX_PEEKED_INPUT, table->codec->peek)
            : NULL;
    if (!out)
        return false;
    memcpy(to, out, size);
    return true;
}

/*
 * Serves a small read of an evicted block by decoding only up to it, and caches nothing. The block
 * must have been decoded whole before, since damage may not show until its end. A second such read
 * soon after decodes it whole, since more are then likely.
 */
static bool decode_partially(struct block_stream *self, size_t index, size_t start, size_t size,
                             struct loan *loan)
{
    unsigned last = self->last_partial[index];
    if (last == 0 || (last != LONG_AGO && self->partial_count - last < RECENT_PARTIAL_DECODES))
        return false;
    self->last_partial[index] = ++self->partial_count;
    const struct block *block = &self->table.blocks[index];
    /* A guess at the stored bytes needed: in proportion, and an eighth of the block to spare. */
    uint64_t share = (uint64_t)block->stored_size * (start + size + block->size / 8) / block->size;
    uint8_t *out = decode_prefix(self, index, start + size, share, self->table.codec->decode_start);
    if (!out)
        return false;
    cache_count_decompression(self->cache);
    *loan = (struct loan){.bytes = bytes_of(out + start, size), .copy = out};
    return true;
}

static bool lend_block(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                       struct error *error)
{
    struct block_stream *self = (struct block_stream *)stream;
    struct block_request request = {self, stream_find_part(self->table.blocks, self->table.count,
                                                           sizeof(struct block), offset)};
    const struct block *block = &self->table.blocks[request.index];
    size_t start = (size_t)(offset - block->offset);
    size_t size = MIN(wanted, block->size - start);
    struct cache_key key = {self->owner, request.index};
    struct cache_entry *pin = NULL;
    if (self->table.codec->decode_start && wanted <= MAX_PARTIAL_DECODE &&
        !(pin = cache_find(self->cache, key)) &&
        decode_partially(self, request.index, start, size, loan))
        return true;
    loan->pin = pin ? pin
                    : cache_get_block(self->cache, key, (size_t)block->size + BLOCK_SLACK,
                                      decode_block, &request, error);
    if (!loan->pin)
        return false;
    loan->bytes = bytes_of((const uint8_t *)cache_item(loan->pin)->value + start, size);
    return true;
}

static void evict_blocks(struct stream *stream, uint64_t offset, uint64_t size)
{
    const struct block_stream *self = (struct block_stream *)stream;
    const struct block_table *table = &self->table;
    for (size_t i = stream_find_part(table->blocks, table->count, sizeof(struct block), offset);
         i < table->count && table->blocks[i].offset + table->blocks[i].size <= offset + size; i++)
        cache_discard(self->cache, (struct cache_key){self->owner, i});
}

static void free_table(const struct block_table *table)
{
    free(table->blocks);
    if (table->state && table->codec->free_state)
        table->codec->free_state(table->state);
}

static void destroy_blocks(struct stream *stream)
{
    const struct block_stream *self = (struct block_stream *)stream;
    /* No later stream has this owner, so its blocks would only take up room. */
    for (size_t i = 0; i < self->table.count; i++)
        cache_discard(self->cache, (struct cache_key){self->owner, i});
    free_table(&self->table);
    stream_release(self->table.source);
}

bool block_table_allocate(struct block_table *table, struct error *error)
{
    table->state = memory_zeroed(1, table->state_size);
    table->blocks = table->state ? memory_zeroed(table->count, sizeof *table->blocks) : NULL;
    if (!table->blocks)
        free(table->state);
    return table->blocks || error_no_memory(error);
}

static bool check_size(uint64_t size, uint64_t stored_offset, struct error *error)
{
    return size <= MAX_BLOCK_SIZE ||
           format_error(error, stored_offset,
                        "a block of %" PRIu64 " bytes passes the limit of %zu MiB", size,
                        MAX_BLOCK_SIZE / MIB);
}

struct stream *block_stream_new(struct cache *cache, const struct block_table *table,
                                struct error *error)
{
    static const struct stream_type type = {
        .lend = lend_block, .peek = peek_block, .evict = evict_blocks, .destroy = destroy_blocks};
    uint64_t size = 0;
    bool fits = true;
    for (size_t i = 0; fits && i < table->count; i++) {
        struct block *block = &table->blocks[i];
        block->offset = size;
        size += block->size;
        fits = check_size(block->size, block->stored_offset, error);
    }
    size_t extra = table->codec->decode_start ? table->count * sizeof(atomic_uint) : 0;
    struct block_stream *self = fits ? stream_new(&type, sizeof *self + extra, size, error) : NULL;
    if (!self) {
        free_table(table);
        return NULL;
    }
    self->table = *table;
    self->stream.is_cached = true;
    self->cache = cache;
    self->partial_count = LONG_AGO;
    self->owner = cache_new_owner(cache);
    self->stream.footprint += table->count * sizeof *table->blocks + table->state_size;
    if (table->source)
        self->stream.footprint += stream_retain(table->source)->footprint;
    return &self->stream;
}

struct stream *block_stream_single(struct cache *cache, struct stream *source, uint64_t size,
                                   const struct block_codec *codec, void *state,
                                   struct error *error)
{
    struct block_table table = {.source = source, .count = 1, .codec = codec, .state = state};
    if (check_size(MAX(size, source->size), 0, error) &&
        !(table.blocks = memory_new(sizeof *table.blocks)))
        error_no_memory(error);
    if (!table.blocks) {
        free_table(&table);
        return NULL;
    }
    *table.blocks = (struct block){.size = (uint32_t)size, .stored_size = (uint32_t)source->size};
    return block_stream_new(cache, &table, error);
}
