/* The code of a Huffman array, as a table that decodes any symbol in one lookup. */
#ifndef CODEC_OODLE_HUFFMAN_TABLE_H
#define CODEC_OODLE_HUFFMAN_TABLE_H

#include "codec/oodle/bits.h"

enum {
    HUFFMAN_BITS = 11,
    HUFFMAN_TABLE_SIZE = 1 << HUFFMAN_BITS,
};

struct huffman_table {
    /* By the next bits, the first of them lowest: symbol << 8 | the length of its code. */
    uint16_t entries[HUFFMAN_TABLE_SIZE];
    int only_symbol; /* -1, unless there is just one, and so no code */
};

/* False if the description is invalid, or the code is not complete. */
bool huffman_table_read(struct huffman_table *table, struct bit_reader *reader);

#endif
