/* Which files depend on which names in one folder. The caller does the locking. */
#ifndef TREE_SOURCE_DEPENDANTS_H
#define TREE_SOURCE_DEPENDANTS_H

#include "base/hash_index.h"
#include "base/string_set.h"
#include "tree/node_range.h"

struct dependant {
    uint32_t name_hash; /* a collision only renews a file needlessly */
    uint32_t range_id;
};

/* Starts zeroed. */
struct dependants {
    struct dependant *items;
    size_t count;
    struct hash_index index;
};

/* An empty name stands for the whole listing. */
bool dependants_add(struct dependants *set, struct range_registry *ranges, struct bytes name,
                    uint32_t range_id);

/* Visits those that depend on one of `names`, in any letter case; all of them if that is NULL. */
void dependants_visit(const struct dependants *set, const struct string_set *names,
                      void (*visit)(void *argument, uint32_t range_id), void *argument);

void dependants_free(struct dependants *set);

#endif
