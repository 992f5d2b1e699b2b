/*
 * Finding the end of an unsized object of RTTIBin 1.x that cannot be decoded. An allocation list
 * names the object that it precedes, so the next one that can be recognised is a landmark, and the
 * sized objects before it are counted backwards.
 */
#ifndef DECIMA_VERSIONS_RESYNC_H
#define DECIMA_VERSIONS_RESYNC_H

#include "decima/core/core.h"

/* Starts zeroed but for `core`. */
struct resync {
    const struct core *core;
    bool is_scanned;
    struct loan file;
    struct landmark *landmarks; /* by owner, then by offset */
    size_t count, capacity;
    size_t work_left;
};

/* False unless exactly one end for the object at `start` fits the objects after it. */
bool resync_find_end(struct resync *resync, size_t object, uint64_t start, uint64_t *end);

void resync_free(struct resync *resync);

#endif
