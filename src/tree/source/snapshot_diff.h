/* The names that differ between two snapshots of a folder. */
#ifndef TREE_SOURCE_SNAPSHOT_DIFF_H
#define TREE_SOURCE_SNAPSHOT_DIFF_H

#include "base/list.h"
#include "corefs/serve.h"
#include "tree/source/snapshot.h"

struct snapshot_diff {
    struct list link;
    corefs_node folder;
    struct string_set names;   /* added, removed, or with a new node range */
    struct string_set altered; /* of these, the ones whose stored bytes may differ */
};

struct snapshot_diff *snapshot_diff_new(const struct snapshot *before, const struct snapshot *after,
                                        struct error *error);

/* Invalidates each name, each name that a view of it could have, and the folder. */
void snapshot_diff_announce(const struct snapshot_diff *diff, const struct corefs_server *server);

void snapshot_diff_free(struct snapshot_diff *diff);

#endif
