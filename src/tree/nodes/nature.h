/* Telling what a member is: by its name where that settles it, else by its first bytes. */
#ifndef TREE_NODES_NATURE_H
#define TREE_NODES_NATURE_H

#include "tree/nodes/open_node.h"

/* Reads nothing, and gives FORMAT_UNKNOWN if only the content can tell. */
uint8_t member_known_format(const struct open_node *member);

bool member_find_format(const struct open_node *member, uint8_t *format_id, struct error *error);

#endif
