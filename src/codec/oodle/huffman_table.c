/* Two bits pick one of three descriptions of the code lengths. The code is canonical. */
#include "codec/oodle/huffman_table.h"

#include "codec/oodle/symbol_set.h"

enum table_form {
    FORM_LIST,
    FORM_INTERLEAVED, /* the only compact one before Oodle 2.6 */
    FORM_PLANAR,
};

enum {
    MAX_LIST_WIDTH = 4,
    MAX_STRETCH_ZEROS = 8,
};

/* For each code length, its symbols in ascending order. */
struct huffman_code {
    uint16_t counts[HUFFMAN_BITS + 1];
    uint8_t symbols[HUFFMAN_BITS + 1][ALPHABET_SIZE];
};

ALWAYS_INLINE bool add_symbol(struct huffman_code *code, unsigned symbol, int length)
{
    if (length < 1 || length > HUFFMAN_BITS)
        return false;
    code->symbols[length][code->counts[length]++] = (uint8_t)symbol;
    return true;
}

/* Pairs of symbol and length. */
static bool read_list(struct huffman_code *code, struct bit_reader *reader, unsigned count)
{
    unsigned width = bits_read(reader, 3);
    if (width > MAX_LIST_WIDTH)
        return false;
    for (unsigned i = 0, lowest = 0; i < count; i++) {
        unsigned symbol = bits_read(reader, 8);
        if (symbol < lowest || !add_symbol(code, symbol, (int)bits_read(reader, width) + 1))
            return false;
        lowest = symbol + 1;
    }
    return true;
}

/* Runs and gaps in turn. Each symbol of a run has a Rice code of its distance from an average. */
static bool read_interleaved(struct huffman_code *code, struct bit_reader *shared)
{
    struct bit_reader reader = bits_forward(shared->range); /* stays in registers */
    reader.position = shared->position;
    unsigned order = bits_read(&reader, 2);
    bool is_run = bits_read(&reader, 1);
    int average = 32; /* four times the expected length */

    for (unsigned symbol = 0; symbol < ALPHABET_SIZE; is_run = !is_run) {
        uint32_t extra = bits_golomb(&reader, 1, MAX_STRETCH_ZEROS);
        if (extra >= ALPHABET_SIZE - symbol)
            return false;
        unsigned end = symbol + extra + 1;
        for (; is_run && symbol < end; symbol++) {
            unsigned high = bits_unary(&reader) << order;
            int length = ((average + 2) >> 2) + zigzag_decode(high | bits_read(&reader, order));
            if (!add_symbol(code, symbol, length))
                return false;
            average = ((3 * average + 2) >> 2) + length;
        }
        symbol = end;
    }
    shared->position = reader.position;
    return true;
}

/* The same idea, with the high and the low parts of the Rice codes stored apart. */
static bool read_planar(struct huffman_code *code, struct bit_reader *reader)
{
    struct symbol_set set;
    unsigned order = bits_read(reader, 2);
    if (!symbol_set_read_prefixes(&set, reader))
        return false;
    struct bit_reader low_bits = bits_forward(reader->range);
    low_bits.position = reader->position;
    reader->position += (size_t)set.count * order;
    if (!symbol_set_read_stretches(&set, reader))
        return false;

    int average = 30;
    for (unsigned i = 0; i < set.count; i++) {
        int change =
            zigzag_decode((uint32_t)set.prefixes[i] << order | bits_read(&low_bits, order));
        if (!add_symbol(code, set.symbols[i], (average >> 2) + 1 + change))
            return false;
        average += change;
    }
    return true;
}

static bool is_complete(const struct huffman_code *code)
{
    unsigned sum = 0;
    for (unsigned length = 1; length <= HUFFMAN_BITS; length++)
        sum += (unsigned)code->counts[length] << (HUFFMAN_BITS - length);
    return sum == HUFFMAN_TABLE_SIZE;
}

/* Of an 11-bit number. */
static unsigned reverse_bits(unsigned value)
{
    static const uint8_t reversed[64] = {
        0,  32, 16, 48, 8,  40, 24, 56, 4,  36, 20, 52, 12, 44, 28, 60, 2,  34, 18, 50, 10, 42,
        26, 58, 6,  38, 22, 54, 14, 46, 30, 62, 1,  33, 17, 49, 9,  41, 25, 57, 5,  37, 21, 53,
        13, 45, 29, 61, 3,  35, 19, 51, 11, 43, 27, 59, 7,  39, 23, 55, 15, 47, 31, 63,
    };
    return (unsigned)reversed[value & 63] << 5 | reversed[value >> 6] >> 1;
}

/* The table for codes of up to n bits is that for n - 1 bits twice, and the new codes. */
static void fill(uint16_t *entries, const struct huffman_code *code)
{
    unsigned word = 0; /* padded to HUFFMAN_BITS with zeros on the right */
    for (unsigned length = 1; length <= HUFFMAN_BITS; length++) {
        size_t half = (size_t)1 << (length - 1);
        if (word > 0)
            memcpy(entries + half, entries, half * sizeof *entries);
        for (unsigned i = 0, count = code->counts[length]; i < count; i++) {
            entries[reverse_bits(word)] =
                (uint16_t)((unsigned)code->symbols[length][i] << 8 | length);
            word += (unsigned)HUFFMAN_TABLE_SIZE >> length;
        }
    }
}

bool huffman_table_read(struct huffman_table *table, struct bit_reader *reader)
{
    struct huffman_code code;
    memset(code.counts, 0, sizeof code.counts);
    table->only_symbol = -1;

    bool is_read = false;
    unsigned form = bits_read(reader, 2);
    if (form == FORM_LIST) {
        unsigned count = bits_read(reader, 8);
        if (count == 1) {
            table->only_symbol = (int)bits_read(reader, 8);
            return true;
        }
        is_read = read_list(&code, reader, count);
    } else if (form == FORM_INTERLEAVED) {
        is_read = read_interleaved(&code, reader);
    } else if (form == FORM_PLANAR) {
        is_read = read_planar(&code, reader);
    }
    if (!is_read || !is_complete(&code))
        return false;
    fill(table->entries, &code);
    return true;
}
