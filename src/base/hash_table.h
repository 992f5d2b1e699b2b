/*
 * A chained hash table whose links live inside the items. It has no lock, and the caller compares
 * keys:
 *
 *     for (struct hash_link *link = hash_table_chain(&table, hash); link; link = link->next)
 *         if (matches(CONTAINER_OF(link, struct item, link)))
 *             ...
 *
 * For the items of an array that are never removed, base/hash_index.h is smaller.
 */
#ifndef BASE_HASH_TABLE_H
#define BASE_HASH_TABLE_H

#include <stdint.h>

#include "base/list.h"

struct hash_link {
    struct hash_link *next;
};

/* The hash of an item's key. It must not change while the item is in a table. */
typedef uint64_t hash_table_hash(struct hash_link *link);

struct hash_table {
    struct hash_link **buckets;
    size_t bucket_count, count;
    hash_table_hash *hash_of;
};

/* False if there is no memory. */
bool hash_table_init(struct hash_table *table, hash_table_hash *hash_of);
/* The items stay the caller's. */
void hash_table_free(struct hash_table *table);

/* The first of the items that may have the hash, or NULL. */
static inline struct hash_link *hash_table_chain(const struct hash_table *table, uint64_t hash)
{
    return table->buckets[hash & (table->bucket_count - 1)];
}

/* Cannot fail. */
void hash_table_insert(struct hash_table *table, struct hash_link *link);
/* The item must be in the table. */
void hash_table_remove(struct hash_table *table, struct hash_link *link);

#endif
