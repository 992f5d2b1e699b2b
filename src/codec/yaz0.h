/*
 * Yaz0, the compression of Breath of the Wild and older games, big-endian:
 *
 *     "Yaz0", u32 size of the content, 8 unused bytes, groups
 *
 * A group is a byte of flags, highest first, and an item for each: a literal byte (1), or a match
 * (0) of 4 bits of length and 12 of distance. A length of 0 means that a longer one follows.
 */
#ifndef CODEC_YAZ0_H
#define CODEC_YAZ0_H

#include "stream/blocks.h"

enum {
    YAZ0_SIZE_OFFSET = 4,
    YAZ0_HEADER_SIZE = 16,
    MAX_YAZ0_RATIO = 91, /* 273 bytes from a match of three */
};

/* A block is a whole file, with its header. Needs no state. */
extern const struct block_codec yaz0_codec;

#endif
