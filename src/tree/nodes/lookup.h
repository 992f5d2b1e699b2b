/* Finding a name in a folder: a row's stem, and then one of its facets' suffixes. */
#ifndef TREE_NODES_LOOKUP_H
#define TREE_NODES_LOOKUP_H

#include "tree/nodes/open_node.h"

struct lookup {
    struct bytes name;
    bool is_blind; /* try without regard to case, if there is no exact match */
    bool skips_document_views, skips_entry_views;
    size_t shortest_stem;

    bool was_inexact; /* set by the lookup */
};

/* `found` borrows from `inside`. False with no error if there is no such name. */
bool lookup_child(const struct place *inside, struct lookup *lookup, struct place *found,
                  struct error *error);

#endif
