/* The owner and permissions that the tree shows, which under allow_other the kernel enforces. */
#ifndef TREE_SOURCE_PERMISSIONS_H
#define TREE_SOURCE_PERMISSIONS_H

#include "tree/options.h"
#include "tree/source/source.h"

/* For a node of `stat->type` that comes from `source`. */
void permissions_fill(const struct corefs_options *options, const struct source *source,
                      struct corefs_stat *stat);

/* Whether everyone who may read `known` may also use `other`, ignoring its ancestors. */
bool permissions_imply(const struct source *known, const struct source *other);

#endif
