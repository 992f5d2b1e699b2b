#include "decima/archives/pack.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/stream_cursor.h"

enum {
    PLAIN_MAGIC = 0x20304050,
    OBFUSCATED_MAGIC = 0x21304050,
    FILE_KEY_OFFSET = 4,
    CHUNK_KEY_OFFSET = 12,
    LAST_KEY_OFFSET = 28,
};

struct header {
    bool is_obfuscated;
    uint64_t size, file_count;
    uint32_t chunk_count;
};

bool pack_has_magic(struct bytes head)
{
    uint32_t magic = head.size >= sizeof magic ? load_u32(head.data, ORDER_LITTLE) : 0;
    return magic == PLAIN_MAGIC || magic == OBFUSCATED_MAGIC;
}

static bool read_header(struct cursor *in, struct header *header)
{
    struct bytes magic = cursor_bytes(in, sizeof(uint32_t));
    if (!pack_has_magic(magic))
        return error_damage(in->error, 0, "it does not start like a pack");
    header->is_obfuscated = load_u32(magic.data, ORDER_LITTLE) == OBFUSCATED_MAGIC;
    uint32_t key = cursor_u32(in);
    uint8_t record[PACK_RECORD_SIZE];
    cursor_copy(in, record, sizeof record);
    if (header->is_obfuscated)
        pack_reveal_record(record, key, key + 1);
    struct cursor fields = cursor_over(bytes_of(record, sizeof record), ORDER_LITTLE, in->error);
    header->size = cursor_u64(&fields);
    cursor_skip(&fields, sizeof(uint64_t));
    header->file_count = cursor_u64(&fields);
    header->chunk_count = cursor_u32(&fields);
    return cursor_ok(in);
}

/* A cursor over the next entry of a table, in the clear. Its keys were never obfuscated. */
static struct cursor read_record(struct cursor *in, bool is_obfuscated, size_t key_offset,
                                 uint8_t record[PACK_RECORD_SIZE])
{
    cursor_copy(in, record, PACK_RECORD_SIZE);
    if (is_obfuscated) {
        uint32_t key = load_u32(record + key_offset, ORDER_LITTLE);
        pack_reveal_record(record, key, load_u32(record + LAST_KEY_OFFSET, ORDER_LITTLE));
        store_u32(record + key_offset, key, ORDER_LITTLE);
    }
    return cursor_over(bytes_of(record, PACK_RECORD_SIZE), ORDER_LITTLE, in->error);
}

static bool read_files(struct cursor *in, const struct header *header, struct pack_files *files)
{
    size_t count = cursor_count(in, header->file_count, PACK_RECORD_SIZE, "file entries");
    if (count > MAX_ENTRY_COUNT - files->count)
        return cursor_fail(in, "%zu files pass the limit of %zu", files->count + count,
                           MAX_ENTRY_COUNT);
    if (!ARRAY_RESERVE(files->items, files->capacity, files->count + count))
        return error_no_memory(in->error);
    for (size_t i = 0; i < count; i++) {
        uint8_t record[PACK_RECORD_SIZE];
        struct cursor fields = read_record(in, header->is_obfuscated, FILE_KEY_OFFSET, record);
        struct pack_file *file = &files->items[files->count++];
        cursor_seek(&fields, FILE_KEY_OFFSET + sizeof(uint32_t));
        file->hash = cursor_u64(&fields);
        file->offset = cursor_u64(&fields);
        file->size = cursor_u32(&fields);
    }
    return cursor_ok(in);
}

static bool read_chunks(struct cursor *in, const struct header *header, struct chunk_table *table)
{
    table->is_obfuscated = header->is_obfuscated;
    table->count = cursor_count(in, header->chunk_count, PACK_RECORD_SIZE, "chunk entries");
    if (table->count > MAX_CHUNK_COUNT)
        return cursor_fail(in, "%zu chunks pass the limit of %zu", table->count, MAX_CHUNK_COUNT);
    table->chunks = memory_zeroed(table->count, sizeof *table->chunks);
    if (!table->chunks)
        return error_no_memory(in->error);
    for (struct pack_chunk *chunk = table->chunks; chunk < table->chunks + table->count; chunk++) {
        uint8_t record[PACK_RECORD_SIZE];
        struct cursor fields = read_record(in, header->is_obfuscated, CHUNK_KEY_OFFSET, record);
        chunk->label.offset = cursor_u64(&fields);
        chunk->label.size = cursor_u32(&fields);
        chunk->label.key = cursor_u32(&fields);
        chunk->stored_offset = cursor_u64(&fields);
        chunk->stored_size = cursor_u32(&fields);
    }
    return cursor_ok(in);
}

struct pack_data *pack_read(struct context *context, struct stream *stored,
                            struct pack_files *files, struct error *error)
{
    size_t first = files->count;
    struct header header = {0};
    struct chunk_table table = {0};
    struct pack_data *data = NULL;
    struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, stored, ORDER_LITTLE, error);
    if (read_header(in, &header) && read_files(in, &header, files) &&
        read_chunks(in, &header, &table))
        data = pack_data_new(context, stored, &table, error);
    else
        free(table.chunks);
    stream_cursor_close(&window);
    if (!data)
        files->count = first;
    for (size_t i = first; i < files->count; i++)
        files->items[i].data = data;
    if (data && header.size > stored->size) {
        error_damage(error, stored->size, "it ends here, but needs %" PRIu64 " bytes", header.size);
        error_remedy(error, "copy it again");
    }
    return data;
}
