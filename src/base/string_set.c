#include "base/string_set.h"

#include "base/hash.h"
#include "base/memory.h"

static uint32_t find(const struct string_set *set, struct bytes string, uint64_t hash)
{
    struct hash_probe probe = hash_index_probe(&set->index, hash);
    for (uint32_t number; hash_probe_next(&probe, &number);) {
        if (bytes_equal(set->strings[number], string))
            return number;
    }
    return STRING_SET_NONE;
}

uint32_t string_set_find(const struct string_set *set, struct bytes string)
{
    return find(set, string, hash_bytes(0, string));
}

static bool grow_index(struct string_set *set)
{
    struct hash_index larger = {0};
    if (!hash_index_reset(&larger, 2 * set->count + 8))
        return false;
    for (uint32_t i = 0; i < set->count; i++)
        hash_index_add(&larger, hash_bytes(0, set->strings[i]), i);
    hash_index_free(&set->index);
    set->index = larger;
    return true;
}

uint32_t string_set_add(struct string_set *set, struct bytes string)
{
    uint64_t hash = hash_bytes(0, string);
    uint32_t number = find(set, string, hash);
    if (number != STRING_SET_NONE)
        return number;
    if (!ARRAY_RESERVE(set->strings, set->capacity, set->count + 1) ||
        (set->count == set->index.room && !grow_index(set)))
        return STRING_SET_NONE;
    const char *copy = arena_copy_text(&set->arena, string.data, string.size);
    if (!copy)
        return STRING_SET_NONE;
    number = (uint32_t)set->count++;
    set->strings[number] = bytes_of(copy, string.size);
    hash_index_add(&set->index, hash, number);
    return number;
}

size_t string_set_footprint(const struct string_set *set)
{
    return set->capacity * sizeof *set->strings + hash_index_footprint(&set->index) +
           set->arena.footprint;
}

void string_set_free(struct string_set *set)
{
    free(set->strings);
    hash_index_free(&set->index);
    arena_free(&set->arena);
    *set = (struct string_set){0};
}
