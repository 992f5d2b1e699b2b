/* What stands behind a struct corefs_entry while it is being visited. */
#ifndef TREE_API_LIST_H
#define TREE_API_LIST_H

#include "tree/nodes/open_node.h"

struct visited_entry {
    struct corefs_entry entry;
    const struct place *place;
};

static inline const struct place *entry_place(const struct corefs_entry *entry)
{
    return ((const struct visited_entry *)entry)->place;
}

#endif
