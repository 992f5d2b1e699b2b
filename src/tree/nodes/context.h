/* A context from the tree's side. */
#ifndef TREE_NODES_CONTEXT_H
#define TREE_NODES_CONTEXT_H

#include "tree/nodes/open_node.h"

/* What kind of work is in hand. It may only wait for work of a lower rank, so there is no cycle. */
enum stage {
    STAGE_WRAPPER,
    STAGE_INDEX,
    STAGE_ENTRY,
    STAGE_DOCUMENT,
};

struct context {
    const struct open_node *node;
    bool is_for_container; /* the file that asks is not the place, but the container it is in */
    enum stage stage;
    struct cache_entry *parsed; /* pinned by context_parsed until view_call_end */
};

static inline struct context context_of_member(const struct open_node *member, enum stage stage)
{
    return (struct context){member, false, stage};
}

static inline struct context context_of_entry(const struct open_node *entry, enum stage stage)
{
    return (struct context){entry, true, stage};
}

#endif
