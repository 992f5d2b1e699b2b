/* The rows of one unit, kept in the cache: a container's tables, or a snapshot of a folder. */
#ifndef TREE_NODES_DIRECTORY_H
#define TREE_NODES_DIRECTORY_H

#include "tree/catalog/rows.h"
#include "tree/nodes/open_node.h"
#include "tree/source/snapshot.h"

struct directory {
    struct catalog catalog;

    /* For a folder of the source. */
    struct snapshot *snapshot;
    row_id *listed_rows; /* the row that is listed in each slot, or ROOT_ROW */

    /* For a container. */
    const struct reader *reader;
    struct stream *content;
    void *state;
    row_id by_id_row; /* or NO_ROW */
    char name[];
};

/* The second half of a cache key whose first is a node. */
enum {
    PART_CONTENT,
    PART_HEAD,
    PART_DIRECTORY, /* plus the version of a snapshot */
};

/* Pins the table, which is the entry's value. A damaged container has one too. */
struct cache_entry *directory_get(struct corefs *tree, struct node_range *range,
                                  struct error *error);

/* What a container's reader is handed for the row of `entry`. */
struct subject directory_subject(const struct open_node *entry, struct context *context);

#endif
