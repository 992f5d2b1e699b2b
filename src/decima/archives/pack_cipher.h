/* The obfuscation of Death Stranding's packs: exclusive or with hashes of keys that they hold. */
#ifndef DECIMA_ARCHIVES_PACK_CIPHER_H
#define DECIMA_ARCHIVES_PACK_CIPHER_H

#include "base/bytes.h"

enum {
    PACK_RECORD_SIZE = 32, /* a table's entry, or the header after its magic and key */
};

void pack_reveal_record(uint8_t record[PACK_RECORD_SIZE], uint32_t first_key, uint32_t second_key);

/* A chunk's place in the decompressed data, and the key to its stored bytes. */
struct chunk_label {
    uint64_t offset;
    uint32_t size, key;
};

/* `stored` starts where the chunk does. */
void pack_reveal_chunk(const struct chunk_label *label, struct bytes stored, uint8_t *out);

#endif
