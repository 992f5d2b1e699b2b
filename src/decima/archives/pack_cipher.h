/* The obfuscation of Death Stranding's packs: XOR with hashes of keys stored in the pack. */
#ifndef DECIMA_ARCHIVES_PACK_CIPHER_H
#define DECIMA_ARCHIVES_PACK_CIPHER_H

#include "base/bytes.h"

enum {
    PACK_RECORD_SIZE = 32, /* a table's entry, or the header after its magic and key */
};

void pack_decrypt_record(uint8_t record[PACK_RECORD_SIZE], uint32_t first_key, uint32_t second_key);

/* A chunk's range in the decompressed data, and its key. */
struct chunk_info {
    uint64_t offset;
    uint32_t size, key;
};

/* `stored` must begin at the start of the chunk. */
void pack_decrypt_chunk(const struct chunk_info *info, struct bytes stored, uint8_t *out);

#endif
