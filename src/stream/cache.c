#include "stream/cache.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/hash.h"
#include "base/hash_table.h"
#include "base/list.h"
#include "base/memory.h"

enum {
    HEAP_OVERHEAD = 48, /* two allocations' headers and a bucket */
    RESERVED_SHARE = 8, /* this fraction of the budget is always left to ordinary entries */
};

struct cache_entry {
    struct list idle_link; /* in `idle` while unpinned and not set aside */
    struct hash_link hash_link;
    struct cache *cache;
    struct cache_key key;
    struct cache_item item;
    unsigned pins;
    bool is_filled, is_aside;
};

/* The entries of one kind that stay beyond the budget. */
struct aside {
    struct cache_entry *latest, *partner;
    struct cache_key replaced; /* of the one that `latest` pushed out */
};

struct cache {
    pthread_mutex_t lock; /* guards all but the atomics, and every entry's links and pins */
    pthread_cond_t fill_ended;
    struct hash_table entries;
    struct list idle; /* least recently used first */
    struct aside asides[CACHE_KIND_COUNT];
    uint64_t bytes_aside;
    struct cache_stats stats;
    atomic_uint_fast64_t last_owner, decompressions;
};

static uint64_t hash_of_key(struct cache_key key)
{
    return hash_pair(key.owner, key.part);
}

static uint64_t hash_of_entry(struct hash_link *link)
{
    return hash_of_key(CONTAINER_OF(link, struct cache_entry, hash_link)->key);
}

struct cache *cache_new(size_t limit)
{
    struct cache *cache = memory_new(sizeof *cache);
    struct hash_table entries;
    if (!cache || !hash_table_init(&entries, hash_of_entry)) {
        free(cache);
        return NULL;
    }
    *cache = (struct cache){
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
        .fill_ended = PTHREAD_COND_INITIALIZER,
        .entries = entries,
        .stats.limit = limit,
        .last_owner = (uint64_t)1 << 63,
    };
    list_init(&cache->idle);
    return cache;
}

uint64_t cache_new_owner(struct cache *cache)
{
    return ++cache->last_owner;
}

static size_t cost_of(const struct cache_entry *entry)
{
    return entry->item.size + sizeof *entry + HEAP_OVERHEAD;
}

static bool is_same_key(struct cache_key a, struct cache_key b)
{
    return a.owner == b.owner && a.part == b.part;
}

static struct cache_entry *find_entry(const struct cache *cache, struct cache_key key)
{
    struct hash_link *link = hash_table_chain(&cache->entries, hash_of_key(key));
    for (; link; link = link->next) {
        struct cache_entry *entry = CONTAINER_OF(link, struct cache_entry, hash_link);
        if (is_same_key(entry->key, key))
            return entry;
    }
    return NULL;
}

/* Makes it an ordinary entry, and the first to go. Accepts NULL. */
static void end_aside(struct cache *cache, struct cache_entry *entry)
{
    if (!entry || !entry->is_aside)
        return;
    struct aside *aside = &cache->asides[entry->item.kind];
    *(aside->latest == entry ? &aside->latest : &aside->partner) = NULL;
    entry->is_aside = false;
    cache->bytes_aside -= cost_of(entry);
    if (entry->pins == 0)
        list_append(cache->idle.next, &entry->idle_link);
}

static void set_aside(struct cache *cache, struct cache_entry *entry)
{
    struct aside *aside = &cache->asides[entry->item.kind];
    end_aside(cache, aside->partner);
    if (is_same_key(entry->key, aside->replaced)) {
        aside->partner = aside->latest;
    } else if (aside->latest) {
        aside->replaced = aside->latest->key;
        end_aside(cache, aside->latest);
    }
    aside->latest = entry;
    entry->is_aside = true;
    cache->bytes_aside += cost_of(entry);
}

static void evict(struct cache *cache, struct cache_entry *entry, struct list *evicted)
{
    hash_table_remove(&cache->entries, &entry->hash_link);
    end_aside(cache, entry);
    list_remove(&entry->idle_link);
    list_append(evicted, &entry->idle_link);
    cache->stats.bytes -= cost_of(entry);
    cache->stats.evictions++;
}

static bool is_over_budget(const struct cache *cache)
{
    return cache->stats.bytes > cache->stats.limit &&
           cache->stats.bytes - cache->bytes_aside > cache->stats.limit / RESERVED_SHARE;
}

/* Values are destroyed outside the lock, since one may release other entries. */
static void unlock_and_destroy(struct cache *cache, struct list *evicted)
{
    pthread_mutex_unlock(&cache->lock);
    for (struct list *link = evicted->next; link != evicted;) {
        SCOPED_FREE struct cache_entry *entry = CONTAINER_OF(link, struct cache_entry, idle_link);
        link = link->next;
        entry->item.destroy(entry->item.value);
    }
}

static void trim_and_unlock(struct cache *cache)
{
    struct list evicted;
    list_init(&evicted);
    while (is_over_budget(cache) && !list_is_empty(&cache->idle))
        evict(cache, CONTAINER_OF(cache->idle.next, struct cache_entry, idle_link), &evicted);
    unlock_and_destroy(cache, &evicted);
}

static struct cache_entry *pin_and_unlock(struct cache *cache, struct cache_entry *entry)
{
    if (entry->pins++ == 0)
        list_remove(&entry->idle_link);
    cache->stats.hits++;
    pthread_mutex_unlock(&cache->lock);
    return entry;
}

static struct cache_entry *fill_entry(struct cache_entry *entry, cache_fill *fill, void *argument,
                                      struct error *error)
{
    struct cache *cache = entry->cache;
    bool filled = fill(argument, &entry->item, error);
    pthread_mutex_lock(&cache->lock);
    pthread_cond_broadcast(&cache->fill_ended);
    if (!filled) {
        hash_table_remove(&cache->entries, &entry->hash_link);
        pthread_mutex_unlock(&cache->lock);
        free(entry);
        return NULL;
    }
    entry->is_filled = true;
    cache->stats.bytes += cost_of(entry);
    if (cost_of(entry) > cache->stats.limit - cache->stats.limit / RESERVED_SHARE)
        set_aside(cache, entry);
    trim_and_unlock(cache);
    return entry;
}

struct cache_entry *cache_get(struct cache *cache, struct cache_key key, cache_fill *fill,
                              void *argument, struct error *error)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *entry;
    while ((entry = find_entry(cache, key))) {
        if (entry->is_filled)
            return pin_and_unlock(cache, entry);
        pthread_cond_wait(&cache->fill_ended, &cache->lock);
    }
    entry = memory_new(sizeof *entry);
    if (entry) {
        *entry = (struct cache_entry){.cache = cache, .key = key, .pins = 1};
        list_init(&entry->idle_link);
        hash_table_insert(&cache->entries, &entry->hash_link);
        cache->stats.misses++;
    }
    pthread_mutex_unlock(&cache->lock);
    if (!entry) {
        error_no_memory(error);
        return NULL;
    }
    return fill_entry(entry, fill, argument, error);
}

struct cache_entry *cache_find(struct cache *cache, struct cache_key key)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *entry = find_entry(cache, key);
    if (entry && entry->is_filled)
        return pin_and_unlock(cache, entry);
    pthread_mutex_unlock(&cache->lock);
    return NULL;
}

const struct cache_item *cache_item(const struct cache_entry *entry)
{
    return &entry->item;
}

void cache_release(struct cache_entry *entry)
{
    if (!entry)
        return;
    struct cache *cache = entry->cache;
    pthread_mutex_lock(&cache->lock);
    if (--entry->pins == 0 && !entry->is_aside)
        list_append(&cache->idle, &entry->idle_link);
    trim_and_unlock(cache);
}

void cache_discard(struct cache *cache, struct cache_key key)
{
    struct list evicted;
    list_init(&evicted);
    pthread_mutex_lock(&cache->lock);
    struct cache_entry *entry = find_entry(cache, key);
    if (entry && entry->pins == 0)
        evict(cache, entry, &evicted);
    unlock_and_destroy(cache, &evicted);
}

void cache_count_decompression(struct cache *cache)
{
    cache->decompressions++;
}

struct cache_stats cache_stats(struct cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    struct cache_stats stats = cache->stats;
    pthread_mutex_unlock(&cache->lock);
    stats.chunks_decompressed = cache->decompressions;
    return stats;
}

void cache_free(struct cache *cache)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    cache->stats.limit = 0;
    for (size_t kind = 0; kind < CACHE_KIND_COUNT; kind++) {
        end_aside(cache, cache->asides[kind].latest);
        end_aside(cache, cache->asides[kind].partner);
    }
    trim_and_unlock(cache);
    hash_table_free(&cache->entries);
    free(cache);
}
