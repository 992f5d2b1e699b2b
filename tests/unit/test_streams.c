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
    ck_assert(error_is_damage(&error));
    stream_release(joined);
}
END_TEST

UNIT_SUITE("streams", a_cursor_remembers_its_first_overrun, a_count_must_fit_in_what_is_left,
           a_stream_cursor_joins_blocks_and_decodes_none_that_it_skips, slices_and_joins)
