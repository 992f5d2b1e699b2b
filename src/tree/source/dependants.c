#include "tree/source/dependants.h"

#include "base/hash.h"
#include "base/memory.h"
#include "tree/catalog/safe_names.h"

enum {
    WHOLE_LISTING = 0,
};

static uint32_t hash_name(struct bytes name)
{
    uint8_t folded[FOLDED_NAME_SIZE];
    name.size = MIN(name.size, MAX_NAME_LENGTH);
    return name.size == 0 ? WHOLE_LISTING : (uint32_t)hash_bytes(0, name_fold(name, folded));
}

/* Grows the set, and drops the ranges that have been retired. */
static bool make_room(struct dependants *set, struct range_registry *ranges)
{
    struct dependants live = {.items = memory_zeroed(2 * set->count + 4, sizeof *set->items)};
    for (size_t i = 0; live.items && i < set->count; i++) {
        struct node_range *range = node_range_find(ranges, set->items[i].range_id);
        if (range)
            live.items[live.count++] = set->items[i];
        node_range_release(range);
    }
    if (!live.items || !hash_index_reset(&live.index, 2 * live.count + 4)) {
        dependants_free(&live);
        return false;
    }
    for (uint32_t i = 0; i < live.count; i++)
        hash_index_add(&live.index, hash_pair(live.items[i].name_hash, live.items[i].range_id), i);
    dependants_free(set);
    *set = live;
    return true;
}

bool dependants_add(struct dependants *set, struct range_registry *ranges, struct bytes name,
                    uint32_t range_id)
{
    struct dependant added = {hash_name(name), range_id};
    uint64_t hash = hash_pair(added.name_hash, range_id);
    struct hash_probe probe = hash_index_probe(&set->index, hash);
    for (uint32_t i; hash_probe_next(&probe, &i);) {
        if (set->items[i].name_hash == added.name_hash && set->items[i].range_id == range_id)
            return true;
    }
    if (set->count == set->index.room && !make_room(set, ranges))
        return false;
    hash_index_add(&set->index, hash, (uint32_t)set->count);
    set->items[set->count++] = added;
    return true;
}

static int compare_hashes(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

void dependants_visit(const struct dependants *set, const struct string_set *names,
                      void (*visit)(void *argument, uint32_t range_id), void *argument)
{
    if (set->count == 0 || (names && names->count == 0))
        return;
    /* If memory is short, visit all: a needless renewal is harmless, a missed one is not. */
    SCOPED_FREE uint32_t *hashes = names ? calloc(names->count, sizeof *hashes) : NULL;
    for (size_t i = 0; hashes && i < names->count; i++)
        hashes[i] = hash_name(names->strings[i]);
    if (hashes)
        qsort(hashes, names->count, sizeof *hashes, compare_hashes);
    for (size_t i = 0; i < set->count; i++) {
        const struct dependant *item = &set->items[i];
        if (!hashes || item->name_hash == WHOLE_LISTING ||
            bsearch(&item->name_hash, hashes, names->count, sizeof *hashes, compare_hashes))
            visit(argument, item->range_id);
    }
}

void dependants_free(struct dependants *set)
{
    free(set->items);
    hash_index_free(&set->index);
    *set = (struct dependants){0};
}
