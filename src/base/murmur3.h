/*
 * MurmurHash3, x64 128-bit, with Decima's seed of 42. Debian's libmurmurhash takes one block of
 * under 4 GiB, whereas a core's checksum covers any size and is fed a chunk at a time.
 */
#ifndef BASE_MURMUR3_H
#define BASE_MURMUR3_H

#include "base/bytes.h"

struct murmur3_digest {
    uint8_t bytes[16];
};

struct murmur3 {
    uint64_t low, high;
    uint64_t length;
    uint8_t pending[16];
};

struct murmur3 murmur3_start(void);
void murmur3_add(struct murmur3 *state, struct bytes bytes);
struct murmur3_digest murmur3_finish(const struct murmur3 *state);

struct murmur3_digest murmur3(struct bytes bytes);

/* The x86 32-bit form, with a seed of 0, by which Nintendo hashes names. */
uint32_t murmur3_32(struct bytes bytes);

#endif
