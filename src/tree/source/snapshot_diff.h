/* The names that differ between two snapshots of a folder. */
#ifndef TREE_SOURCE_SNAPSHOT_DIFF_H
#define TREE_SOURCE_SNAPSHOT_DIFF_H

#include "base/list.h"
#include "corefs/serve.h"
#include "tree/source/snapshot.h"

struct changes {
    struct list link;
    corefs_node folder;
    struct string_set names;   /* those that lead to another unit than before, or to none */
    struct string_set altered; /* of these, the ones whose stored bytes may differ */
};

struct changes *changes_between(const struct snapshot *before, const struct snapshot *after,
                                struct error *error);

/* Tells the server of each name, of each name that a view of it could have, and of the folder. */
void changes_announce(const struct changes *changes, const struct corefs_server *server);

void changes_free(struct changes *changes);

#endif
