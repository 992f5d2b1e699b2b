#include "stream/blocks.h"
#include "stream/cache.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"
#include "unit.h"

static struct error error;

START_TEST(a_cursor_remembers_its_first_overrun)
{
    struct cursor in = cursor_over(bytes_of("\1\2\3\4\xFF", 5), ORDER_BIG, &error);
    ck_assert_uint_eq(cursor_u32(&in), 0x01020304);
    ck_assert_uint_eq(cursor_u16(&in), 0);
    ck_assert_uint_eq(cursor_u8(&in), 0);
    cursor_seek(&in, 0);
    ck_assert(!cursor_ok(&in) && cursor_remaining(&in) == 0 && error.offset == 4);
    cursor_reset(&in, 4, 5);
    ck_assert_int_eq(cursor_signed(&in, 1), -1);
    ck_assert(cursor_ok(&in) && error.code == 0);
}
END_TEST

START_TEST(a_count_must_fit_in_what_is_left)
{
    struct cursor in = cursor_over(bytes_of("12345678", 8), ORDER_BIG, &error);
    ck_assert_uint_eq(cursor_count(&in, 2, 4, "items"), 2);
    ck_assert_uint_eq(cursor_count(&in, (uint64_t)1 << 62, 4, "items"), 0);
    ck_assert(!cursor_ok(&in));
}
END_TEST

/* Each byte is the low byte of its offset. */
static bool count_up(const struct block_job *job, struct error *unused)
{
    (void)unused;
    for (size_t i = 0; i < job->block->size; i++)
        job->out[i] = (uint8_t)(job->block->offset + i);
    return true;
}

static struct stream *counting_stream(struct cache *cache)
{
    static const struct block_codec codec = {.decode = count_up};
    struct block_table table = {.count = 10, .codec = &codec};
    table.blocks = memory_zeroed(table.count, sizeof *table.blocks);
    for (size_t i = 0; i < table.count; i++)
        table.blocks[i].size = i == 1 ? 0 : 10;
    return block_stream_new(cache, &table, &error);
}

START_TEST(a_stream_cursor_joins_blocks_and_decodes_none_that_it_skips)
{
    struct cache *cache = cache_new(1 << 20);
    struct stream *stream = counting_stream(cache);
    struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, stream, ORDER_BIG, &error);
    cursor_skip(in, 8);
    ck_assert_uint_eq(cursor_u32(in), 0x08090A0B);
    cursor_seek(in, 89);
    ck_assert_uint_eq(cursor_u8(in), 89);
    ck_assert_uint_eq(cache_stats(cache).chunks_decompressed, 3);
    ck_assert_ptr_null(cursor_take(in, 1));
    stream_cursor_close(&window);
    stream_release(stream);
    ck_assert_uint_eq(cache_stats(cache).bytes, 0);
    cache_free(cache);
}
END_TEST

static unsigned whole_count, start_count;

static bool decode_all_but_the_last(const struct block_job *job, struct error *fault)
{
    whole_count++;
    memcpy(job->out, job->stored.data, job->stored.size);
    return job->index < 2 || format_error(fault, 0, "damage that shows only at the end");
}

static bool decode_start(const struct block_job *job, size_t size)
{
    start_count++;
    memcpy(job->out, job->stored.data, job->stored.size);
    return job->stored.size >= size;
}

static int byte_at(struct stream *stream, uint64_t offset)
{
    char byte;
    return stream_read(stream, offset, &byte, 1, &error) ? byte : -1;
}

START_TEST(only_a_block_that_was_decoded_whole_is_decoded_in_part)
{
    static const struct block_codec codec = {.decode = decode_all_but_the_last,
                                             .decode_start = decode_start};
    struct cache *cache = cache_new(0); /* keeps only the last block */
    struct block_table table = {.count = 3, .codec = &codec};
    table.source = stream_copy_of(bytes_of_string("abcdefghijkl"), &error);
    table.blocks = memory_zeroed(table.count, sizeof *table.blocks);
    for (size_t i = 0; i < table.count; i++)
        table.blocks[i] = (struct block){.stored_offset = 4 * i, .size = 4, .stored_size = 4};
    struct stream *stream = block_stream_new(cache, &table, &error);
    ck_assert(byte_at(stream, 0) == 'a' && byte_at(stream, 4) == 'e');
    ck_assert(whole_count == 2 && start_count == 0);
    ck_assert_int_eq(byte_at(stream, 1), 'b');
    ck_assert(whole_count == 2 && start_count == 1);
    ck_assert_int_eq(byte_at(stream, 2), 'c'); /* a second read nearby makes it worth keeping */
    ck_assert(whole_count == 3 && start_count == 1);
    ck_assert(byte_at(stream, 8) == -1 && byte_at(stream, 8) == -1);
    ck_assert(whole_count == 5 && start_count == 1);
    stream_release(stream);
    stream_release(table.source);
    cache_free(cache);
}
END_TEST

START_TEST(slices_and_joins)
{
    struct stream *text = stream_copy_of(bytes_of_string("abcdef"), &error);
    struct stream *parts[] = {stream_slice(text, 4, 2, &error), stream_slice(text, 6, 0, &error),
                              text};
    struct stream *joined = stream_join(parts, COUNT_OF(parts), &error);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        stream_release(parts[i]);
    char read[5] = "";
    ck_assert(stream_read(joined, 1, read, 4, &error));
    ck_assert_str_eq(read, "fabc");
    ck_assert_ptr_null(stream_slice(joined, 7, UINT64_MAX, &error));
    ck_assert(is_format_error(&error));
    stream_release(joined);
}
END_TEST

UNIT_SUITE("streams", a_cursor_remembers_its_first_overrun, a_count_must_fit_in_what_is_left,
           a_stream_cursor_joins_blocks_and_decodes_none_that_it_skips,
           only_a_block_that_was_decoded_whole_is_decoded_in_part, slices_and_joins)
