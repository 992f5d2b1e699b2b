/* The states of a tANS array: table-driven asymmetric numeral systems. */
#ifndef CODEC_OODLE_TANS_TABLE_H
#define CODEC_OODLE_TANS_TABLE_H

#include "codec/oodle/bits.h"

enum {
    MAX_TANS_BITS = 11,
};

struct tans_table {
    unsigned bits; /* there are 2^bits states */
    /* base << 16 | symbol << 8 | width. The next state is base plus that many bits. */
    uint32_t entries[1 << MAX_TANS_BITS];
};

/* False if the description is invalid. In a valid table, every state leads only to states. */
bool tans_table_read(struct tans_table *table, struct bit_reader *reader);

#endif
