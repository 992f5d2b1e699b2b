/*
 * Hashes for tables in memory. They are keyed anew for each process, so that a hostile file cannot
 * make its names collide; nothing that users see may depend on them.
 */
#ifndef BASE_HASH_H
#define BASE_HASH_H

#include "base/bytes.h"

uint64_t hash_pair(uint64_t first, uint64_t second);
uint64_t hash_bytes(uint64_t salt, struct bytes bytes);

#endif
