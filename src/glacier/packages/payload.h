/* A resource is stored plain or as one raw LZ4 block, and either way perhaps scrambled. */
#ifndef GLACIER_PACKAGES_PAYLOAD_H
#define GLACIER_PACKAGES_PAYLOAD_H

#include "glacier/packages/inventory.h"

/* Its decoded bytes. What is not compressed is read in place. */
struct stream *payload_open(struct cache *cache, const struct package *package,
                            const struct resource *resource, struct error *error);

#endif
