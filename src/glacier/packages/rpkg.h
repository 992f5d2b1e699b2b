/*
 * The tables at the start of an RPKG, little-endian and unpadded:
 *
 *     "GKPR", or "2KPR" and 9 bytes that are ignored in favour of the file's name
 *     u32 resource count, u32 size of the rows, u32 size of the records
 *     in a patch only: u32 count, u64 ids to delete
 *     rows:    u64 id, u64 data offset, u32 size word
 *     records: u32 type, u32 size of the references, u32 size of the states, u32 decoded size,
 *              two u32 memory hints, the references
 */
#ifndef GLACIER_PACKAGES_RPKG_H
#define GLACIER_PACKAGES_RPKG_H

#include "glacier/packages/inventory.h"

enum {
    RECORD_SIZE = 24,
};

bool rpkg_probe(struct bytes head, uint64_t size);

/*
 * Adds a package and its resources to the inventory, which must have room for the package. After a
 * format error, the resources read so far stay.
 */
bool rpkg_read(struct inventory *inventory, struct stream *content, const char *name,
               struct error *error);

#endif
