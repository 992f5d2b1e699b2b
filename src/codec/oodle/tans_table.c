/* A 0 bit, two bits for the number of states, and one that picks how the weights are given. */
#include "codec/oodle/tans_table.h"

#include "codec/oodle/symbol_set.h"

enum {
    MIN_TANS_BITS = 8,
    MAX_WEIGHT_BITS = 15,
    LANE_COUNT = 4,
};

/* The symbols in ascending order, each with the number of its states. */
struct weights {
    struct symbol_set set;
    unsigned values[ALPHABET_SIZE];
};

/* Each weight is a Golomb code, of its distance from a running average if it is near that. */
static bool read_dense(struct weights *weights, struct bit_reader *reader)
{
    struct symbol_set *set = &weights->set;
    unsigned order = bits_read(reader, 3);
    if (!symbol_set_read_prefixes(set, reader) || !symbol_set_read_stretches(set, reader))
        return false;

    unsigned average = 6; /* four times the expected weight */
    for (unsigned i = 0; i < set->count; i++) {
        unsigned width = order + set->prefixes[i];
        if (width > MAX_WEIGHT_BITS)
            return false;
        unsigned value = (1U << width) - (1U << order) + bits_read(reader, width);
        unsigned expected = average / 4;
        if (value <= 2 * expected)
            value = (unsigned)((int)expected + zigzag_decode(value));
        weights->values[i] = value + 1;
        average += MIN(value, 2 * expected) - expected;
    }
    return true;
}

/* A few symbols, in order of weight. The last takes the states that are left. */
static bool read_list(struct weights *weights, struct bit_reader *reader, unsigned bits)
{
    unsigned by_symbol[ALPHABET_SIZE] = {0};
    unsigned count = bits_read(reader, 3) + 2;
    unsigned width = bits_read(reader, 4);
    if (width < 1 || width > bits)
        return false;

    for (unsigned i = 1, weight = 0, left = 1U << bits; i <= count; i++, left -= weight) {
        unsigned symbol = bits_read(reader, 8);
        if (i == count && left < MAX(weight, 2))
            return false;
        weight = i < count ? weight + bits_read(reader, width) : left;
        if (weight == 0 || weight > left || by_symbol[symbol] != 0)
            return false;
        by_symbol[symbol] = weight;
    }

    struct symbol_set *set = &weights->set;
    set->count = 0;
    for (unsigned symbol = 0; symbol < ALPHABET_SIZE; symbol++) {
        if (by_symbol[symbol] != 0) {
            set->symbols[set->count] = (uint8_t)symbol;
            weights->values[set->count++] = by_symbol[symbol];
        }
    }
    return true;
}

/* A symbol of weight w labels its states w to 2w - 1, in ascending order. */
static uint32_t make_entry(unsigned symbol, unsigned label, unsigned bits)
{
    unsigned width = bits - floor_log2(label);
    return ((label << width) - (1U << bits)) << 16 | symbol << 8 | width;
}

/*
 * Symbols of weight 1 take the last states. The others are dealt like cards into four lanes, which
 * are consecutive quarters of the remaining states.
 */
static bool fill(struct tans_table *table, const struct weights *weights)
{
    unsigned bits = table->bits;
    unsigned total = 0;
    unsigned singles = 0;
    for (unsigned i = 0; i < weights->set.count; i++) {
        total += weights->values[i];
        singles += weights->values[i] == 1;
    }
    if (total != 1U << bits)
        return false;

    uint32_t *lanes[LANE_COUNT + 1] = {table->entries}; /* the fifth is that of the singles */
    for (unsigned lane = 0; lane < LANE_COUNT; lane++)
        lanes[lane + 1] = lanes[lane] + (total - singles + LANE_COUNT - 1 - lane) / LANE_COUNT;

    for (unsigned i = 0, dealt = 0; i < weights->set.count; i++) {
        unsigned symbol = weights->set.symbols[i];
        unsigned weight = weights->values[i];
        if (weight == 1) {
            *lanes[LANE_COUNT]++ = make_entry(symbol, 1, bits);
            continue;
        }
        for (unsigned lane = 0, label = weight; lane < LANE_COUNT; lane++) {
            unsigned share = (weight + (dealt - lane - 1) % LANE_COUNT) / LANE_COUNT;
            for (unsigned j = 0; j < share; j++)
                lanes[lane][j] = make_entry(symbol, label + j, bits);
            lanes[lane] += share;
            label += share;
        }
        dealt += weight;
    }
    return true;
}

bool tans_table_read(struct tans_table *table, struct bit_reader *reader)
{
    if (bits_read(reader, 1) != 0)
        return false;
    table->bits = MIN_TANS_BITS + bits_read(reader, 2);
    struct weights weights;
    bool is_dense = bits_read(reader, 1);
    return (is_dense ? read_dense(&weights, reader) : read_list(&weights, reader, table->bits)) &&
           fill(table, &weights);
}
