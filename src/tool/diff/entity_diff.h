/* With labels, a HITMAN TEMP or TBLU is compared as an entity: by ids, not by indices. */
#ifndef TOOL_DIFF_ENTITY_DIFF_H
#define TOOL_DIFF_ENTITY_DIFF_H

#include "tool/diff/file_diff.h"

/*
 * `pair` are .json views at the current path. Compares the .entity.json beside each in their place.
 * False if either has none, or with a warning if one cannot be written. A glob for either view
 * picks the current scope.
 */
bool entity_diff(struct tree_diff *diff, struct entry_pair pair);

/* Whether `path` is the .json of a TEMP or TBLU, and a glob picks the .entity.json beside it. */
bool entity_is_picked(const struct globs *globs, const char *path);

#endif
