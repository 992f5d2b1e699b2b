/* The bytes of a member: a file of the source, or one within a container. */
#ifndef TREE_NODES_MEMBER_H
#define TREE_NODES_MEMBER_H

#include "tree/nodes/open_node.h"

uint64_t member_stored_size(const struct open_node *member);
struct stream *member_open_stored(const struct open_node *member, struct error *error);

/* With its wrappers removed, unless its name marks it as plain. Needs no node_describe. */
struct stream *member_open(const struct open_node *member, struct wrapping *wrapping,
                           struct error *error);

#endif
