#include "base/hash_index.h"

#include <errno.h>

#include "base/error.h"
#include "base/memory.h"

bool hash_index_reset(struct hash_index *index, size_t room)
{
    hash_index_free(index);
    if (room >= HASH_INDEX_ITEM_MASK) {
        transient_note(ENOMEM);
        return false;
    }
    size_t slot_count = room + room / 2 + 1;
    index->slots = memory_zeroed(slot_count, sizeof *index->slots);
    if (!index->slots)
        return false;
    index->slot_count = (uint32_t)slot_count;
    index->room = (uint32_t)room;
    return true;
}

void hash_index_free(struct hash_index *index)
{
    free(index->slots);
    *index = (struct hash_index){0};
}

void hash_index_add(struct hash_index *index, uint64_t hash, uint32_t item)
{
    struct hash_probe probe = hash_index_probe(index, hash);
    for (uint32_t other; hash_probe_next(&probe, &other);)
        continue;
    hash_probe_insert(&probe, item);
}
