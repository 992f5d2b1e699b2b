/*
 * A tANS array is a table, and then bits that are read from both ends, least significant first.
 * Five states give the symbols in turn; each round of five takes its bits from the other end. The
 * last five bytes of the output are the final states themselves.
 */
#include "codec/oodle/array.h"
#include "codec/oodle/tans_table.h"

enum {
    STATE_COUNT = 5,
};

struct tans_reader {
    struct bytes range;
    size_t forward, backward; /* bits taken from each end */
    uint32_t states[STATE_COUNT];
};

/* The next 57 bits or more, which is enough for a round. */
ALWAYS_INLINE uint64_t peek(const struct tans_reader *reader, bool is_backward)
{
    const uint8_t *start = reader->range.data;
    const uint8_t *last_word = start + reader->range.size - sizeof(uint64_t);
    if (is_backward)
        return load_u64(last_word - reader->backward / 8, ORDER_BIG) >> reader->backward % 8;
    return load_u64(start + reader->forward / 8, ORDER_LITTLE) >> reader->forward % 8;
}

ALWAYS_INLINE void decode_round(struct tans_reader *reader, const uint32_t *entries,
                                bool is_backward, uint8_t *out, size_t count)
{
    uint64_t bits = peek(reader, is_backward);
    uint32_t sum = 0; /* its low byte adds up the widths */
#pragma GCC unroll 5
    for (size_t i = 0; i < STATE_COUNT; i++) {
        if (i >= count)
            break;
        uint32_t entry = entries[reader->states[i]];
        out[i] = (uint8_t)(entry >> 8);
        reader->states[i] = (entry >> 16) + ((uint32_t)bits & ((1U << (uint8_t)entry) - 1));
        bits >>= entry % 64;
        sum += entry;
    }
    *(is_backward ? &reader->backward : &reader->forward) += (uint8_t)sum;
}

/* Stops early if the ends cross, which the caller finds when it checks that they meet. */
ALWAYS_INLINE void decode_symbols(struct tans_reader *shared, const uint32_t *entries, uint8_t *out,
                                  size_t count)
{
    struct tans_reader reader = *shared; /* stays in registers */
    size_t bit_count = reader.range.size * 8;
    for (; count >= 2 * STATE_COUNT && reader.forward + reader.backward <= bit_count;
         count -= 2 * STATE_COUNT, out += 2 * STATE_COUNT) {
        decode_round(&reader, entries, false, out, STATE_COUNT);
        decode_round(&reader, entries, true, out + STATE_COUNT, STATE_COUNT);
    }
    decode_round(&reader, entries, false, out, count);
    if (count > STATE_COUNT)
        decode_round(&reader, entries, true, out + STATE_COUNT, count - STATE_COUNT);
    *shared = reader;
}

static NOINLINE void decode_symbols_portable(struct tans_reader *reader, const uint32_t *entries,
                                             uint8_t *out, size_t count)
{
    decode_symbols(reader, entries, out, count);
}

TARGET_AVX2 static NOINLINE void
decode_symbols_avx2(struct tans_reader *reader, const uint32_t *entries, uint8_t *out, size_t count)
{
    decode_symbols(reader, entries, out, count);
}

bool oodle_decode_tans(struct oodle_decoder *decoder, struct bytes payload, uint8_t *out,
                       size_t size)
{
    struct tans_table table;
    struct bit_reader description = bits_forward(payload);
    struct tans_reader reader = {0};
    if (size < STATE_COUNT)
        return oodle_fail(decoder, "a tANS array is too short");
    if (!tans_table_read(&table, &description) || !bits_rest(&description, &reader.range))
        return oodle_fail(decoder, "a tANS table is invalid");

    for (size_t i = 0; i < STATE_COUNT; i++) {
        bool is_backward = i % 2;
        reader.states[i] = (uint32_t)peek(&reader, is_backward) & ((1U << table.bits) - 1);
        *(is_backward ? &reader.backward : &reader.forward) += table.bits;
    }
    size_t count = size - STATE_COUNT;
    (decoder->use_avx2 ? decode_symbols_avx2 : decode_symbols_portable)(&reader, table.entries, out,
                                                                        count);

    bool is_valid = (reader.forward + 7) / 8 + (reader.backward + 7) / 8 == reader.range.size;
    for (size_t i = 0; i < STATE_COUNT; i++) {
        out[count + i] = (uint8_t)reader.states[i];
        is_valid &= reader.states[i] <= UINT8_MAX;
    }
    return is_valid || oodle_fail(decoder, "a tANS array ends in the wrong place or state");
}
