/* Hints for the game's allocator. Up to RTTIBin 2.07, two lists precede each payload. */
#ifndef DECIMA_VERSIONS_ALLOCATION_LIST_H
#define DECIMA_VERSIONS_ALLOCATION_LIST_H

#include "base/cursor.h"

struct allocation_list {
    size_t count;
    uint32_t owner;
    bool has_one_owner;
};

/* `list` may be NULL. */
bool allocation_list_skip(struct cursor *in, struct allocation_list *list);

#endif
