/* What stat says of a place. */
#ifndef TREE_API_STAT_H
#define TREE_API_STAT_H

#include "tree/nodes/open_node.h"

enum listing stat_listing(const struct open_node *node);
enum corefs_view stat_view(const struct open_node *node);

bool stat_describe(const struct open_node *node, struct corefs_stat *stat, struct error *error);

/* Appends the target of a link. */
void stat_link_target(const struct open_node *link, struct buffer *target);

/* Ends a public call: logs its error, if any, and gives the value to return. */
int node_result(const struct open_node *node, const struct error *error);

#endif
