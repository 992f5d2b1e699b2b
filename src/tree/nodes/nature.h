/* Telling what a member is: by its name where that settles it, else by its first bytes. */
#ifndef TREE_NODES_NATURE_H
#define TREE_NODES_NATURE_H

#include "tree/nodes/open_node.h"

/* Reads nothing, and gives NATURE_UNKNOWN if only the content can tell. */
uint8_t nature_so_far(const struct place *member);

bool nature_find(const struct place *member, uint8_t *nature, struct error *error);

#endif
