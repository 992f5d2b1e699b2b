/*
 * A Huffman array is a table, and then one group of symbols, or a u24 size and two groups that
 * have half of the symbols each. A group is three bit streams, which take its symbols in turn:
 *
 *     u16 size, then that many bytes for stream 0; then stream 2 forward, and stream 1 backward
 *     from the end
 *
 * Bits are taken least significant first. The streams do not depend on each other, so decoding
 * them in one loop hides the latency of the lookups.
 */
#include "codec/oodle/array.h"
#include "codec/oodle/huffman_table.h"

#define MARKER ((uint64_t)1 << 63)

enum {
    SYMBOLS_PER_REFILL = 5,
    ROUND_SIZE = 3 * SYMBOLS_PER_REFILL,
    MAX_REFILL_STEP = 7, /* bytes */
    MAX_OVERRUN = 16,    /* how far a stream may go into the slack before that is noticed */
};

/* The marker is shifted along with the bits, so the zeros above it count those taken since `at`. */
struct bit_stream {
    const uint8_t *at;
    uint64_t bits;
};

struct bit_stream_group {
    struct bit_stream first, backward, third;
    const uint8_t *split, *end; /* of the range that the last two share */
    uint8_t *out, *out_end;
};

static bool open_group(struct bit_stream_group *group, struct bytes coded, uint8_t *out,
                       size_t size)
{
    size_t split = sizeof(uint16_t);
    if (coded.size < split || (split += load_u16(coded.data, ORDER_LITTLE)) > coded.size)
        return false;
    *group = (struct bit_stream_group){
        .first = {coded.data + sizeof(uint16_t), MARKER},
        .backward = {coded.data + coded.size, MARKER},
        .third = {coded.data + split, MARKER},
        .split = coded.data + split,
        .end = coded.data + coded.size,
        .out = out,
        .out_end = out + size,
    };
    return true;
}

ALWAYS_INLINE void refill_forward(struct bit_stream *stream)
{
    unsigned taken = (unsigned)__builtin_clzll(stream->bits);
    stream->at += taken / 8;
    stream->bits = (load_u64(stream->at, ORDER_LITTLE) | MARKER) >> taken % 8;
}

ALWAYS_INLINE void refill_backward(struct bit_stream *stream)
{
    unsigned taken = (unsigned)__builtin_clzll(stream->bits);
    stream->at -= taken / 8;
    stream->bits = (load_u64(stream->at - sizeof(uint64_t), ORDER_BIG) | MARKER) >> taken % 8;
}

ALWAYS_INLINE void refill(struct bit_stream_group *group)
{
    refill_forward(&group->first);
    refill_backward(&group->backward);
    refill_forward(&group->third);
}

ALWAYS_INLINE uint8_t decode_symbol(struct bit_stream *stream, const uint16_t *entries)
{
    uint64_t entry = entries[stream->bits % HUFFMAN_TABLE_SIZE];
    stream->bits >>= entry % 64;
    return (uint8_t)(entry >> 8);
}

ALWAYS_INLINE void decode_three(struct bit_stream_group *group, const uint16_t *entries, size_t at)
{
    group->out[at] = decode_symbol(&group->first, entries);
    group->out[at + 1] = decode_symbol(&group->backward, entries);
    group->out[at + 2] = decode_symbol(&group->third, entries);
}

/* How many refills are sure to stay within the slack. 0 only if a stream has overrun. */
ALWAYS_INLINE size_t safe_refills(const struct bit_stream_group *group)
{
    ptrdiff_t forward = group->end - MAX(group->first.at, group->third.at);
    ptrdiff_t backward = group->backward.at - group->split;
    return (size_t)(MIN(forward, backward) + MAX_OVERRUN) / MAX_REFILL_STEP;
}

ALWAYS_INLINE size_t safe_rounds(const struct bit_stream_group *group)
{
    return MIN(safe_refills(group), (size_t)(group->out_end - group->out) / ROUND_SIZE);
}

/* Decodes whole rounds, as many as every group can. */
ALWAYS_INLINE void decode_rounds(struct bit_stream_group *groups, bool has_two,
                                 const uint16_t *entries)
{
    struct bit_stream_group a = groups[0];
    struct bit_stream_group b = groups[has_two];
    for (size_t rounds; (rounds = MIN(safe_rounds(&a), safe_rounds(has_two ? &b : &a))) > 0;) {
        for (const uint8_t *stop = a.out + rounds * ROUND_SIZE; a.out < stop;) {
            refill(&a);
            if (has_two)
                refill(&b);
#pragma GCC unroll 5
            for (size_t at = 0; at < ROUND_SIZE; at += 3) {
                decode_three(&a, entries, at);
                if (has_two)
                    decode_three(&b, entries, at);
            }
            a.out += ROUND_SIZE;
            b.out += has_two ? ROUND_SIZE : 0;
        }
    }
    groups[0] = a;
    if (has_two)
        groups[1] = b;
}

ALWAYS_INLINE void decode_groups(struct bit_stream_group *groups, bool has_two,
                                 const uint16_t *entries)
{
    if (has_two)
        decode_rounds(groups, true, entries);
    for (size_t i = 0; i <= has_two; i++)
        decode_rounds(&groups[i], false, entries);
}

static NOINLINE void decode_groups_portable(struct bit_stream_group *groups, bool has_two,
                                            const uint16_t *entries)
{
    decode_groups(groups, has_two, entries);
}

TARGET_AVX2 static NOINLINE void decode_groups_avx2(struct bit_stream_group *groups, bool has_two,
                                                    const uint16_t *entries)
{
    decode_groups(groups, has_two, entries);
}

static ptrdiff_t bytes_taken(const struct bit_stream *stream)
{
    return (__builtin_clzll(stream->bits) + 7) / 8;
}

/* Decodes the last symbols, and tells whether the streams end where they should. */
static bool finish_group(struct bit_stream_group *group, const uint16_t *entries)
{
    if (safe_refills(group) == 0)
        return false;
    refill(group);
    struct bit_stream *streams[] = {&group->first, &group->backward, &group->third};
    for (size_t i = 0; group->out < group->out_end; i++)
        *group->out++ = decode_symbol(streams[i % COUNT_OF(streams)], entries);

    return group->split - group->first.at == bytes_taken(&group->first) &&
           group->backward.at - group->third.at ==
               bytes_taken(&group->backward) + bytes_taken(&group->third);
}

static bool open_groups(struct oodle_decoder *decoder, struct bit_stream_group *groups,
                        bool has_two, struct bytes coded, uint8_t *out, size_t size)
{
    if (!has_two)
        return open_group(groups, coded, out, size);
    size_t half = (size + 1) / 2;
    struct cursor in = oodle_cursor(decoder, coded);
    return open_group(&groups[0], cursor_bytes(&in, cursor_unsigned(&in, 3)), out, half) &&
           open_group(&groups[1], oodle_read_rest(&in), out + half, size - half);
}

bool oodle_decode_huffman(struct oodle_decoder *decoder, struct bytes payload, bool has_two_groups,
                          uint8_t *out, size_t size)
{
    struct huffman_table table;
    struct bit_reader reader = bits_forward(payload);
    struct bytes coded;
    if (!huffman_table_read(&table, &reader) || !bits_rest(&reader, &coded))
        return oodle_fail(decoder, "a Huffman table is invalid");
    if (table.only_symbol >= 0) {
        memset(out, table.only_symbol, size);
        return coded.size == 0 || oodle_fail(decoder, "a Huffman array has bytes left over");
    }

    struct bit_stream_group groups[2];
    if (!open_groups(decoder, groups, has_two_groups, coded, out, size))
        return oodle_fail(decoder, "the streams of a Huffman array do not fit in it");
    (decoder->use_avx2 ? decode_groups_avx2 : decode_groups_portable)(groups, has_two_groups,
                                                                      table.entries);
    for (size_t i = 0; i <= has_two_groups; i++) {
        if (!finish_group(&groups[i], table.entries))
            return oodle_fail(decoder, "the streams of a Huffman array end in the wrong place");
    }
    return true;
}
