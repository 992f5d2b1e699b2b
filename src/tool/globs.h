/* The patterns that pick what to extract or compare. corefs-tool(1) gives the rules. */
#ifndef TOOL_GLOBS_H
#define TOOL_GLOBS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

struct glob {
    const char *pattern;
    char *unwrapped; /* the same without its ".zs", or NULL */
    atomic_bool has_matched;
};

/* With no patterns, everything is picked. */
struct globs {
    struct glob *all;
    size_t count;
};

/* Trims the patterns in place, and borrows them. */
struct globs globs_of(char **patterns, size_t count);
void globs_free(struct globs *globs);

/* Whether a pattern matches the path, or a folder above it. */
bool globs_pick(const struct globs *globs, const char *path);
/* False if nothing below this folder can be picked. */
bool globs_may_pick_below(const struct globs *globs, const char *folder);

#endif
