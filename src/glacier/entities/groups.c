#include "glacier/entities/groups.h"

#include "base/memory.h"

uint32_t groups_key(struct groups *groups, struct bytes name)
{
    return string_set_add(&groups->names, name);
}

struct bytes groups_name(const struct groups *groups, uint32_t key)
{
    return key < groups->names.count ? groups->names.strings[key] : bytes_of("", 0);
}

void groups_add(struct groups *groups, struct grouped item)
{
    item.order = groups->count;
    if (ARRAY_RESERVE(groups->all, groups->capacity, groups->count + 1))
        groups->all[groups->count++] = item;
}

static int compare(const void *a, const void *b)
{
    const struct grouped *first = a;
    const struct grouped *second = b;
    for (size_t i = 0; i < GROUP_DEPTH; i++) {
        if (first->keys[i] != second->keys[i])
            return first->keys[i] < second->keys[i] ? -1 : 1;
    }
    return (first->order > second->order) - (first->order < second->order);
}

void groups_sort(struct groups *groups)
{
    if (groups->count > 0)
        qsort(groups->all, groups->count, sizeof *groups->all, compare);
}

size_t groups_run_end(const struct groups *groups, size_t first, size_t depth)
{
    size_t end = first + 1;
    while (end < groups->count &&
           memcmp(groups->all[end].keys, groups->all[first].keys, depth * sizeof(uint32_t)) == 0)
        end++;
    return end;
}

void groups_free(struct groups *groups)
{
    free(groups->all);
    string_set_free(&groups->names);
}
