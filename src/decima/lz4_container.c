/*
 * The wrapper around Shadow Fall, Until Dawn and RIGS cores, little-endian:
 *
 *     u32 magic, u32 chunk size, u64 total size, MurmurHash3 of the total,
 *     u32 stored size of each chunk, the chunks (raw LZ4 blocks)
 */
#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/murmur3.h"
#include "codec/lz4.h"
#include "decima/versions/games.h"
#include "format/formats.h"
#include "stream/stream_cursor.h"

enum {
    CHUNKED_LZ4 = 0x83, /* the magic's low byte; the other three are the signature */
    CHUNK_SIZE_OFFSET = 4,
    CHECKSUM_OFFSET = 16,
};

struct lz4_header {
    uint32_t chunk_size;
    uint64_t total_size;
    struct murmur3_digest checksum;
};

static bool probe(struct bytes head, uint64_t size)
{
    (void)size;
    return head.size >= 4 && memcmp(head.data + 1, "\xC1\x10\xCB", 3) == 0;
}

/* Incompressible data is still written as LZ4, so a chunk is copied only if decoding fails. */
static bool decode_or_copy(const struct block_job *job, struct error *error)
{
    if (job->stored.size != job->block->size)
        return lz4_codec.decode(job, error);
    if (!lz4_decode(job->stored, job->out, job->block->size))
        memcpy(job->out, job->stored.data, job->stored.size);
    return true;
}

static bool decode_start(const struct block_job *job, size_t size)
{
    return job->block->stored_size != job->block->size &&
           lz4_decode_start(job->stored, job->out, size);
}

static bool read_header(struct cursor *in, struct lz4_header *header)
{
    uint8_t mode = cursor_u8(in);
    if (mode != CHUNKED_LZ4)
        return format_error(in->error, 0, "compression mode 0x%02x is undocumented", mode);
    header->chunk_size = cursor_u32_at(in, CHUNK_SIZE_OFFSET);
    header->total_size = cursor_u64(in);
    cursor_copy(in, &header->checksum, sizeof header->checksum);
    return cursor_ok(in);
}

static bool read_chunk_table(struct cursor *in, const struct lz4_header *header,
                             struct block_table *table, struct error *fault)
{
    if (header->chunk_size == 0 || header->chunk_size > MAX_CHUNK_SIZE)
        return format_error(in->error, CHUNK_SIZE_OFFSET,
                            "the chunk size, %" PRIu32 ", is 0 or past the limit of %zu MiB",
                            header->chunk_size, MAX_CHUNK_SIZE / MIB);
    uint64_t count =
        header->total_size / header->chunk_size + (header->total_size % header->chunk_size != 0);
    if (count > MAX_CHUNK_COUNT)
        return cursor_fail(in, "%" PRIu64 " chunks pass the limit of %zu", count, MAX_CHUNK_COUNT);
    table->count = cursor_count(in, count, 4, "chunk sizes");
    table->blocks = memory_zeroed(table->count, sizeof *table->blocks);
    if (!table->blocks)
        return error_no_memory(in->error);
    uint64_t end = cursor_offset(in) + 4 * count;
    for (size_t i = 0; i < table->count; i++) {
        struct block *chunk = &table->blocks[i];
        chunk->size = (uint32_t)MIN(header->chunk_size,
                                    header->total_size - (uint64_t)i * header->chunk_size);
        chunk->stored_offset = end;
        chunk->stored_size = cursor_u32(in);
        end += chunk->stored_size;
    }
    if (cursor_ok(in) && end != in->end) {
        format_error(fault, MIN(end, in->end),
                     "the chunks end at %" PRIu64 ", but the file at %" PRIu64, end, in->end);
        error_remedy(fault, "copy the file again");
        table->codec = &lz4_codec; /* never copy: that would hide a wrong table */
    }
    return cursor_ok(in);
}

static bool verify(struct stream *content, const struct lz4_header *header, struct error *error)
{
    struct murmur3 hash = murmur3_start();
    for (uint64_t done = 0; done < content->size;) {
        SCOPED(loan_return) struct loan loan;
        if (!stream_lend(content, done, (size_t)MIN(content->size - done, MAX_CHUNK_SIZE), &loan,
                         error))
            return false;
        murmur3_add(&hash, loan.bytes);
        done += loan.bytes.size;
    }
    struct murmur3_digest digest = murmur3_finish(&hash);
    if (memcmp(&digest, &header->checksum, sizeof digest) == 0)
        return true;
    format_error(error, CHECKSUM_OFFSET, "the MurmurHash3 checksum does not match the content");
    return error_remedy(error, "restore the file, or leave out -o verify if it is a mod");
}

static struct stream *unwrap(struct context *context, struct stream *stored,
                             struct wrapping *wrapping, struct error *error)
{
    static const struct block_codec codec = {.decode = decode_or_copy,
                                             .decode_start = decode_start};
    struct lz4_header header = {0};
    struct block_table table = {.source = stored, .codec = &codec};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, stored, ORDER_LITTLE, error);
    if (!read_header(in, &header) || !read_chunk_table(in, &header, &table, &wrapping->fault)) {
        free(table.blocks);
        return NULL;
    }
    wrapping->codec = "lz4";
    wrapping->chunk_size = header.chunk_size;
    struct stream *content = block_stream_new(context_cache(context), &table, error);
    if (content && context_settings(context).verify && !verify(content, &header, error)) {
        stream_release(content);
        return NULL;
    }
    return content;
}

static game_set guess_games(const char *name, struct stream *stored)
{
    struct lz4_header header = {0};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct error ignored = {0};
    struct cursor *in = stream_cursor_open(&window, stored, ORDER_LITTLE, &ignored);
    uint8_t head[GUESS_HEAD_SIZE];
    size_t size = 0;
    if (read_header(in, &header) && header.chunk_size > 0 && header.total_size > 0) {
        cursor_skip(in, ((header.total_size - 1) / header.chunk_size + 1) * sizeof(uint32_t));
        size = (size_t)MIN(MIN(header.total_size, header.chunk_size), sizeof head);
        if (!lz4_decode_start(cursor_bytes(in, MIN(cursor_remaining(in), 2 * size)), head, size))
            size = 0;
    }
    return size > 0 ? games_of_core(name, bytes_of(head, size))
                    : FROM_SHADOW_FALL | FROM_UNTIL_DAWN;
}

const struct reader decima_lz4_reader = {
    .name = "Decima LZ4 container",
    .guess_games = guess_games,
    .probe = probe,
    .unwrap = unwrap,
    .always_holds = &decima_core_reader,
};
