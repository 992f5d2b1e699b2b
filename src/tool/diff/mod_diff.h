/* Finds the original of each file of a mod, wherever the game keeps it, and compares the two. */
#ifndef TOOL_DIFF_MOD_DIFF_H
#define TOOL_DIFF_MOD_DIFF_H

#include "tool/diff/tree_diff.h"

/* The old tree is the game, and the new one the mod. */
void mod_diff(struct tree_diff *diff);

#endif
