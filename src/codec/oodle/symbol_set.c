/*
 * The values 0 to 255 fall into stretches: runs that occur, and gaps that do not. The description
 * is the number of symbols, the number of stretches, a unary prefix for each of both, and the low
 * bits of the stretches' lengths. The last stretch given is a gap, and the run after it is implied.
 */
#include "codec/oodle/symbol_set.h"

enum {
    MAX_STRETCH_BITS = 8,
};

/* A truncated binary code of the values below `count`, which is at least 2. */
static unsigned read_truncated(struct bit_reader *reader, unsigned count)
{
    unsigned width = floor_log2(count - 1);
    unsigned short_codes = (2U << width) - count;
    unsigned value = bits_read(reader, width);
    return value < short_codes ? value : 2 * value + bits_read(reader, 1) - short_codes;
}

static uint64_t reverse_64(uint64_t word)
{
    word = (word & 0x5555555555555555) << 1 | (word >> 1 & 0x5555555555555555);
    word = (word & 0x3333333333333333) << 2 | (word >> 2 & 0x3333333333333333);
    word = (word & 0x0F0F0F0F0F0F0F0F) << 4 | (word >> 4 & 0x0F0F0F0F0F0F0F0F);
    return __builtin_bswap64(word);
}

/* All the ones of a word are found by clearing each in turn, which is quicker than shifting. */
static bool read_unary_codes(struct bit_reader *reader, uint8_t *values, size_t count)
{
    for (const uint8_t *end = values + count; values < end;) {
        uint64_t word = reverse_64(bits_peek(reader)) & ((1ULL << BITS_PER_PEEK) - 1);
        if (word == 0)
            return false;
        unsigned taken = 0;
        for (; word != 0 && values < end; word &= word - 1) {
            unsigned one = (unsigned)__builtin_ctzll(word);
            *values++ = (uint8_t)(one - taken);
            taken = one + 1;
        }
        reader->position += taken;
    }
    return true;
}

bool symbol_set_read_prefixes(struct symbol_set *set, struct bit_reader *reader)
{
    unsigned count = set->count = bits_read(reader, 8) + 1;
    set->stretch_count = 0;
    if (count < ALPHABET_SIZE)
        set->stretch_count = read_truncated(reader, 2 * MIN(count, ALPHABET_SIZE + 1 - count));
    return count >= 2 && read_unary_codes(reader, set->prefixes, count + set->stretch_count);
}

/* In whole steps, which the compiler turns into vector instructions. */
static void write_run(uint8_t *symbols, unsigned first, unsigned length)
{
    for (size_t done = 0; done < length; done += SYMBOL_RUN_STEP) {
        for (size_t i = 0; i < SYMBOL_RUN_STEP; i++)
            symbols[done + i] = (uint8_t)((uint8_t)(first + done) + (uint8_t)i);
    }
}

bool symbol_set_read_stretches(struct symbol_set *set, struct bit_reader *reader)
{
    unsigned value = 0;
    unsigned found = 0;
    unsigned count = set->count;
    for (unsigned i = 0; i < set->stretch_count; i++) {
        unsigned is_gap = (set->stretch_count - i) % 2;
        unsigned width = set->prefixes[set->count + i] + is_gap;
        if (width > MAX_STRETCH_BITS)
            return false;
        unsigned length = (1U << width) - is_gap + bits_read(reader, width);
        if (!is_gap) {
            if (length >= count - found)
                return false;
            write_run(set->symbols + found, value, length);
            found += length;
        }
        value += length;
    }
    write_run(set->symbols + found, value, count - found);
    return value + count - found <= ALPHABET_SIZE;
}
