/* The hints for the game's allocator that RTTIBin has up to 2.07, two before each payload. */
#ifndef DECIMA_VERSIONS_ALLOCATION_LIST_H
#define DECIMA_VERSIONS_ALLOCATION_LIST_H

#include "base/cursor.h"

struct allocation_list {
    size_t count;
    uint32_t owner;
    bool has_one_owner;
};

/* `list` may be NULL. */
bool allocation_list_pass(struct cursor *in, struct allocation_list *list);

#endif
