#include "base/key_index.h"

#include "base/hash.h"

static uint64_t key_at(struct key_column keys, size_t item)
{
    const void *key = (const char *)keys.items + item * keys.item_size + keys.offset;
    return keys.width == sizeof(uint32_t) ? *(const uint32_t *)key : *(const uint64_t *)key;
}

/* If the key is not there, `probe` is left ready for inserting it. */
static uint32_t search(const struct hash_index *index, struct key_column keys, uint64_t key,
                       struct hash_probe *probe)
{
    *probe = hash_index_probe(index, hash_pair(key, 0));
    for (uint32_t item; hash_probe_next(probe, &item);) {
        if (key_at(keys, item) == key)
            return item;
    }
    return NO_ITEM;
}

bool key_index_build(struct hash_index *index, struct key_column keys, size_t count,
                     enum key_precedence precedence)
{
    if (!hash_index_reset(index, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t item = precedence == FIRST_WINS ? i : count - 1 - i;
        struct hash_probe probe;
        if (search(index, keys, key_at(keys, item), &probe) == NO_ITEM)
            hash_probe_insert(&probe, (uint32_t)item);
    }
    return true;
}

uint32_t key_index_find(const struct hash_index *index, struct key_column keys, uint64_t key)
{
    return search(index, keys, key, &(struct hash_probe){0});
}
