/* Finds the other files that a reader asks for, and records each dependency. */
#ifndef TREE_NODES_FIND_RELATED_H
#define TREE_NODES_FIND_RELATED_H

#include "tree/nodes/context.h"

typedef void *related_user(const struct open_node *found, void *argument, struct error *error);

/* Calls `use` on the first file that context_open would find. Returns its result, or NULL. */
void *find_related(const struct context *context, enum find_scope scope, const char *path,
                   related_user *use, void *argument, struct error *error);

#endif
