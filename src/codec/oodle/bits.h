/*
 * Reads bits, most significant first, from either end of a range that has slack on both sides.
 * Reading past the range is safe and gives arbitrary bits, so check `bits_used` afterwards.
 */
#ifndef CODEC_OODLE_BITS_H
#define CODEC_OODLE_BITS_H

#include "base/bytes.h"
#include "base/memory.h"
#include "codec/cpu.h"

enum {
    BITS_PER_PEEK = 57,
    MAX_UNARY = 32, /* stands for all higher values, and is valid nowhere */
};

struct bit_reader {
    struct bytes range;
    size_t position; /* in bits, from its own end */
    bool is_backward;
};

ALWAYS_INLINE struct bit_reader bits_forward(struct bytes range)
{
    return (struct bit_reader){range, 0, false};
}

ALWAYS_INLINE struct bit_reader bits_backward(struct bytes range)
{
    return (struct bit_reader){range, 0, true};
}

/* The position of the highest set bit. `value` is not 0. */
ALWAYS_INLINE unsigned floor_log2(uint32_t value)
{
    return 31 - (unsigned)__builtin_clz(value);
}

/* The next BITS_PER_PEEK bits or more, at the top. The reader must not be past its range. */
ALWAYS_INLINE uint64_t bits_peek_unchecked(const struct bit_reader *reader)
{
    size_t byte = reader->position / 8;
    const uint8_t *end = reader->range.data + reader->range.size;
    uint64_t word = reader->is_backward ? load_u64(end - byte - sizeof word, ORDER_LITTLE)
                                        : load_u64(reader->range.data + byte, ORDER_BIG);
    return word << reader->position % 8;
}

ALWAYS_INLINE uint64_t bits_peek(const struct bit_reader *reader)
{
    return UNLIKELY(reader->position > reader->range.size * 8) ? 0 : bits_peek_unchecked(reader);
}

/* `count` is 0 to 32. */
ALWAYS_INLINE uint32_t bits_read(struct bit_reader *reader, unsigned count)
{
    uint64_t word = bits_peek(reader);
    reader->position += count;
    return (uint32_t)(word >> 1 >> (63 - count));
}

/* The number of zeros before the next one. */
ALWAYS_INLINE unsigned bits_unary(struct bit_reader *reader)
{
    unsigned zeros = (unsigned)__builtin_clzll(bits_peek(reader) | 1ULL << (63 - MAX_UNARY));
    reader->position += zeros + 1;
    return zeros;
}

/* An exponential Golomb code. UINT32_MAX if it starts with more than `max_zeros`. */
ALWAYS_INLINE uint32_t bits_golomb(struct bit_reader *reader, unsigned order, unsigned max_zeros)
{
    unsigned zeros = bits_unary(reader);
    if (zeros > max_zeros)
        return UINT32_MAX;
    return (1U << (zeros + order)) - (1U << order) + bits_read(reader, zeros + order);
}

/* The bytes from which it has taken a bit. */
ALWAYS_INLINE size_t bits_used(const struct bit_reader *reader)
{
    return (reader->position + 7) / 8;
}

/* Whether two readers of one range have used all of it, and no byte twice. */
ALWAYS_INLINE bool bits_meet(const struct bit_reader *forward, const struct bit_reader *backward)
{
    return bits_used(forward) + bits_used(backward) == forward->range.size;
}

/* The bytes that a forward reader has not used. False if it has passed the end. */
ALWAYS_INLINE bool bits_rest(const struct bit_reader *reader, struct bytes *rest)
{
    size_t used = bits_used(reader);
    if (used > reader->range.size)
        return false;
    *rest = bytes_of(reader->range.data + used, reader->range.size - used);
    return true;
}

/* 0, 1, 2, 3, 4 become 0, -1, 1, -2, 2. */
ALWAYS_INLINE int zigzag_decode(uint32_t value)
{
    return (int)(value >> 1) ^ -(int)(value & 1);
}

#endif
