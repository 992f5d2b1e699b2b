/*
 * The names of extract --flat. A file keeps its own unless another has it too, in any letter case.
 * Then each takes its path, with '_' for '/', and if even that is taken, a number before its
 * extension. They depend only on the set of paths.
 */
#ifndef TOOL_EXTRACT_FLAT_NAMES_H
#define TOOL_EXTRACT_FLAT_NAMES_H

#include <pthread.h>

#include "base/string_set.h"

/* Starts zeroed, except for the lock. */
struct flat_names {
    pthread_mutex_t lock;
    struct string_set paths;
    const char **names; /* numbered like the paths */
    struct arena arena;
};

/* From any thread. */
void flat_names_add(struct flat_names *flat, const char *path);
/* After the last path has been added. */
void flat_names_assign(struct flat_names *flat);
/* NULL for a path that was not added. */
const char *flat_names_find(const struct flat_names *flat, const char *path);
void flat_names_free(struct flat_names *flat);

#endif
