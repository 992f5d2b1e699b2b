/*
 * Finds items of the caller's own array by hash, at four bytes a slot. It stores only item
 * numbers, so the caller compares keys:
 *
 *     struct hash_probe probe = hash_index_probe(&index, hash);
 *     for (uint32_t item; hash_probe_next(&probe, &item);)
 *         if (matches(item))
 *             return item;
 *     hash_probe_insert(&probe, new_item);
 *
 * Insert equal keys only once, or a file full of them makes the search slow.
 */
#ifndef BASE_HASH_INDEX_H
#define BASE_HASH_INDEX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, it is empty and has no room. */
struct hash_index {
    uint32_t *slots; /* 0, or an item number plus one under a few bits of its hash */
    uint32_t slot_count;
    uint32_t room;
};

struct hash_probe {
    const struct hash_index *index;
    uint32_t slot, tag;
};

enum {
    HASH_INDEX_ITEM_MASK = (1 << 26) - 1,
};

/* Empties the index and makes room for `room` items, each numbered below HASH_INDEX_ITEM_MASK. */
bool hash_index_reset(struct hash_index *index, size_t room);
void hash_index_free(struct hash_index *index);

static inline size_t hash_index_footprint(const struct hash_index *index)
{
    return index->slot_count * sizeof *index->slots;
}

static inline struct hash_probe hash_index_probe(const struct hash_index *index, uint64_t hash)
{
    return (struct hash_probe){index, (uint32_t)(((hash >> 32) * index->slot_count) >> 32),
                               (uint32_t)hash & ~(uint32_t)HASH_INDEX_ITEM_MASK};
}

/* Gives the next item that may have the hash. False when there are no more. */
static inline bool hash_probe_next(struct hash_probe *probe, uint32_t *item)
{
    const struct hash_index *index = probe->index;
    while (index->slots && index->slots[probe->slot] != 0) {
        uint32_t found = index->slots[probe->slot];
        if (++probe->slot == index->slot_count)
            probe->slot = 0;
        if ((found & ~(uint32_t)HASH_INDEX_ITEM_MASK) == probe->tag) {
            *item = (found & HASH_INDEX_ITEM_MASK) - 1;
            return true;
        }
    }
    return false;
}

/* Only after hash_probe_next has returned false, and while the index has room. */
static inline void hash_probe_insert(struct hash_probe *probe, uint32_t item)
{
    probe->index->slots[probe->slot] = probe->tag | (item + 1);
}

/* Adds an item whose key is known to be new. */
void hash_index_add(struct hash_index *index, uint64_t hash, uint32_t item);

#endif
