/* A HITMAN resource's views name what its references lead to, which its bytes do not hold. */
#ifndef TOOL_DIFF_REFERENCES_H
#define TOOL_DIFF_REFERENCES_H

#include "tool/diff/tree_diff.h"

/* Whether both are resources that have references, and these are not the same ids. */
bool references_differ(const struct tree_diff *diff, corefs_node old, const struct kept_entry *new);

#endif
