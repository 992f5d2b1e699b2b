/* The struct behind format/context.h. */
#ifndef TREE_NODES_CONTEXT_H
#define TREE_NODES_CONTEXT_H

#include "tree/nodes/open_node.h"

/* The kind of work being done. To avoid deadlock, it may wait only for work of a lower stage. */
enum stage {
    STAGE_WRAPPER,
    STAGE_INDEX,
    STAGE_ENTRY,
    STAGE_DOCUMENT,
};

struct context {
    const struct open_node *node;
    bool is_for_container; /* the request is from the container that holds `node` */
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
