/* Finding a name in a folder: first a row by its stem, and then a view by its suffix. */
#ifndef TREE_NODES_LOOKUP_H
#define TREE_NODES_LOOKUP_H

#include "tree/nodes/open_node.h"

struct lookup {
    struct bytes name;
    bool ignore_case; /* fall back to ignoring case, if there is no exact match */
    bool skips_document_views, skips_entry_views;
    size_t min_stem_length;

    bool was_inexact; /* set by the lookup */
};

/* `found` borrows from `inside`. False with no error if there is no such name. */
bool lookup_child(const struct open_node *inside, struct lookup *lookup, struct open_node *found,
                  struct error *error);

#endif
