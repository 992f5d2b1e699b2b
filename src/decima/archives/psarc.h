/*
 * Sony's PSARC, which holds the PS3 and Vita games. Big-endian:
 *
 *     "PSAR", u16 u16 version, codec, u32 end of the tables, u32 entry size, u32 entry count,
 *         u32 block size, u32 flags
 *     entries: MD5 of the name, u32 first block, u40 size, u40 offset
 *     the stored length of each block, then the blocks
 *
 * Entry 0 is the manifest, which has the names of the others.
 */
#ifndef DECIMA_ARCHIVES_PSARC_H
#define DECIMA_ARCHIVES_PSARC_H

#include "format/reader.h"

enum {
    PSARC_DIGEST_SIZE = 16,
};

struct psarc_entry {
    uint8_t name_digest[PSARC_DIGEST_SIZE];
    uint64_t size, offset;
    uint32_t first_block;
};

struct psarc {
    struct stream *whole; /* all parts, if it is split */
    struct psarc_entry *entries;
    size_t count;
    struct range lengths; /* the table of stored block lengths */
    unsigned length_width;
    uint32_t block_size;
    bool ignores_case;
};

/* Adds every entry but the manifest. An entry with no name is named by its number. */
bool psarc_add_members(const struct psarc *archive, struct bytes manifest, struct catalog *catalog,
                       struct error *error);

#endif
