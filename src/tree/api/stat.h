/* The attributes of an open node. */
#ifndef TREE_API_STAT_H
#define TREE_API_STAT_H

#include "tree/nodes/open_node.h"

enum listing stat_listing(const struct open_node *node);
enum corefs_view stat_view(const struct open_node *node);

bool stat_fill(const struct open_node *node, struct corefs_stat *stat, struct error *error);

/* Logs the error, if any, and returns 0 or its negated errno. */
int node_result(const struct open_node *node, const struct error *error);

#endif
