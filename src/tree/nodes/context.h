/* A context from the tree's side. */
#ifndef TREE_NODES_CONTEXT_H
#define TREE_NODES_CONTEXT_H

#include "tree/nodes/open_node.h"

/* What kind of work is in hand. It may only wait for work of a lower rank, so there is no cycle. */
enum rank {
    RANK_WRAPPER,
    RANK_INDEX,
    RANK_ENTRY,
    RANK_DOCUMENT,
};

struct context {
    const struct place *place;
    bool is_for_container; /* the file that asks is not the place, but the container it is in */
    enum rank rank;
};

static inline struct context context_of_member(const struct place *member, enum rank rank)
{
    return (struct context){member, false, rank};
}

static inline struct context context_of_entry(const struct place *entry, enum rank rank)
{
    return (struct context){entry, true, rank};
}

#endif
