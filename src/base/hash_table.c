#include "base/hash_table.h"

#include "base/memory.h"

enum {
    FIRST_BUCKET_COUNT = 64, /* a power of two */
};

bool hash_table_init(struct hash_table *table, hash_table_hash *hash_of)
{
    *table = (struct hash_table){
        .buckets = memory_zeroed(FIRST_BUCKET_COUNT, sizeof *table->buckets),
        .bucket_count = FIRST_BUCKET_COUNT,
        .hash_of = hash_of,
    };
    return table->buckets != NULL;
}

void hash_table_free(struct hash_table *table)
{
    free(table->buckets);
}

static struct hash_link **bucket_of(const struct hash_table *table, struct hash_link *link)
{
    return &table->buckets[table->hash_of(link) & (table->bucket_count - 1)];
}

static void prepend(struct hash_table *table, struct hash_link *link)
{
    struct hash_link **bucket = bucket_of(table, link);
    link->next = *bucket;
    *bucket = link;
}

static void grow(struct hash_table *table)
{
    struct hash_link **old = table->buckets;
    size_t old_count = table->bucket_count;
    struct hash_link **larger = calloc(2 * old_count, sizeof *larger);
    if (!larger)
        return; /* longer chains are only slower */
    table->buckets = larger;
    table->bucket_count *= 2;
    for (size_t i = 0; i < old_count; i++) {
        for (struct hash_link *link = old[i], *next; link; link = next) {
            next = link->next;
            prepend(table, link);
        }
    }
    free(old);
}

void hash_table_insert(struct hash_table *table, struct hash_link *link)
{
    prepend(table, link);
    if (++table->count > table->bucket_count)
        grow(table);
}

void hash_table_remove(struct hash_table *table, struct hash_link *link)
{
    struct hash_link **at = bucket_of(table, link);
    while (*at != link)
        at = &(*at)->next;
    *at = link->next;
    table->count--;
}
