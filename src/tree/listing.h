/* What stands behind a struct corefs_entry while it is being visited. */
#ifndef TREE_LISTING_H
#define TREE_LISTING_H

#include "tree/place.h"

struct visited_entry {
    struct corefs_entry entry;
    const struct place *place;
};

static inline const struct place *entry_place(const struct corefs_entry *entry)
{
    return ((const struct visited_entry *)entry)->place;
}

#endif
