/* Sorts the items of flat lists into the nested objects of an entity. */
#ifndef GLACIER_ENTITIES_GROUPS_H
#define GLACIER_ENTITIES_GROUPS_H

#include "base/string_set.h"

enum {
    GROUP_DEPTH = 4,
};

struct grouped {
    uint32_t keys[GROUP_DEPTH]; /* outermost first */
    uint64_t at;
    bool is_override;
    size_t order; /* set by groups_add */
};

/* Starts zeroed. A failed allocation is noted as a transient error. */
struct groups {
    struct grouped *all;
    size_t count, capacity;
    struct string_set names;
};

/* A key that stands for `name`. Names sort in the order in which they first come. */
uint32_t groups_key(struct groups *groups, struct bytes name);
struct bytes groups_name(const struct groups *groups, uint32_t key);

void groups_add(struct groups *groups, struct grouped item);
/* By their keys, and then in the order added. */
void groups_sort(struct groups *groups);

/* The end of the items from `first` on that share their first `depth` keys. */
size_t groups_run_end(const struct groups *groups, size_t first, size_t depth);

void groups_free(struct groups *groups);

#endif
