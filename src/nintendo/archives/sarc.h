/*
 * The tables of a SARC archive, in either byte order:
 *
 *     "SARC", u16 20, byte-order mark, u32 size, u32 start of the data, u32 version
 *     "SFAT", u16 12, u16 count, u32 hash multiplier
 *     for each member: u32 hash of its name, u32 where its name is or 0, u32 start, u32 end
 *     "SFNT", u32 8, the names
 *
 * Some mod tools get the size wrong, so only the real length counts.
 */
#ifndef NINTENDO_ARCHIVES_SARC_H
#define NINTENDO_ARCHIVES_SARC_H

#include "base/cursor.h"

#define SARC_MAGIC "SARC"

enum {
    SARC_HEADER_SIZE = 32,
};

struct sarc {
    size_t count;
    enum byte_order order;
    struct bytes entries, names;
    uint64_t data_offset, size;
};

struct sarc_member {
    struct bytes name; /* empty if only the hash is stored */
    uint32_t hash;
    uint64_t offset;
    uint32_t size;
};

/* Where the tables end, according to the header. */
bool sarc_measure_tables(struct bytes header, uint64_t *size, struct error *error);

/* Borrows `tables`, the start of an archive of `size` bytes. */
bool sarc_open(struct sarc *sarc, struct bytes tables, uint64_t size, struct error *error);

/* `number` is below the count. A member that is read lies within the archive. */
bool sarc_read_member(const struct sarc *sarc, size_t number, struct sarc_member *member,
                      struct error *error);

#endif
