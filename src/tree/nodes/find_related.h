/* Finding the other files that a reader asks for, and recording that it did. */
#ifndef TREE_NODES_FIND_RELATED_H
#define TREE_NODES_FIND_RELATED_H

#include "tree/nodes/context.h"

typedef void *related_user(const struct open_node *found, void *argument, struct error *error);

/* What `use` makes of the first file found, by the rules of context_open. NULL if there is none. */
void *find_related(const struct context *context, enum find_scope scope, const char *path,
                   related_user *use, void *argument, struct error *error);

#endif
