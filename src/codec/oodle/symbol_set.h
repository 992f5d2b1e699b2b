/* Which byte values occur, as the newer Huffman table and the dense tANS table say it. */
#ifndef CODEC_OODLE_SYMBOL_SET_H
#define CODEC_OODLE_SYMBOL_SET_H

#include "codec/oodle/bits.h"

enum {
    ALPHABET_SIZE = 256,
    SYMBOL_RUN_STEP = 16,
};

struct symbol_set {
    unsigned count, stretch_count;
    uint8_t prefixes[2 * ALPHABET_SIZE]; /* one for each symbol, then one for each stretch */
    uint8_t symbols[ALPHABET_SIZE + SYMBOL_RUN_STEP]; /* ascending */
};

/* The two parts of the description, between which a table may have other fields. */
bool symbol_set_read_prefixes(struct symbol_set *set, struct bit_reader *reader);
bool symbol_set_read_stretches(struct symbol_set *set, struct bit_reader *reader);

#endif
