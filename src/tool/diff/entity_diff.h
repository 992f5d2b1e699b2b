/* With labels, a HITMAN TEMP or TBLU is compared as an entity: by ids, not by indices. */
#ifndef TOOL_DIFF_ENTITY_DIFF_H
#define TOOL_DIFF_ENTITY_DIFF_H

#include "tool/diff/file_diff.h"

/*
 * `pair` are .json views at the current path. Compares the .entity.json beside each in their place.
 * False if either has none, or if its TBLU or its references are lacking.
 */
bool entity_diff(struct tree_diff *diff, struct entry_pair pair);

#endif
