/* What stat says of a place. */
#ifndef TREE_API_STAT_H
#define TREE_API_STAT_H

#include "tree/nodes/open_node.h"

enum listing status_listing(const struct place *place);
enum corefs_view status_view(const struct place *place);

bool status_describe(const struct place *place, struct corefs_stat *stat, struct error *error);

/* Appends the target of a link. */
void status_link_target(const struct place *link, struct buffer *target);

/* Ends a public call: logs its error, if any, and gives the value to return. */
int status_result(const struct place *place, const struct error *error);

#endif
