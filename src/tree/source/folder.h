/*
 * A folder of the source over time. It is scanned when first needed and again after it is marked
 * dirty. Whatever has changed then gets a new unit, and so does whatever was made with its help.
 */
#ifndef TREE_SOURCE_FOLDER_H
#define TREE_SOURCE_FOLDER_H

#include "base/list.h"
#include "tree/source/dependants.h"
#include "tree/source/snapshot.h"

struct folder {
    struct source *source;
    int descriptor;  /* of a root; else -1 */
    char *only_name; /* of a root that stands for one file */

    pthread_mutex_t lock; /* held throughout a scan; guards `snapshot` */
    struct snapshot *snapshot;
    atomic_bool is_dirty;

    pthread_mutex_t dependants_lock;
    struct dependants dependants;

    /* The watcher's, under its lock. */
    int watch;
    struct list watch_link, dirty_link, poll_link;
    struct string_set *written;
};

struct folder *folder_new(void);
/* Takes over both; `only_name` may be NULL. */
void folder_make_root(struct folder *folder, int descriptor, char *only_name);
/* Accepts NULL. */
void folder_free(struct folder *folder);

/* Its current state: a new reference, or NULL. */
struct snapshot *folder_snapshot(struct corefs *tree, struct source *source, struct error *error);

/* Has the next use look again at the folder that holds this unit. */
void folder_mark_parent_dirty(struct corefs *tree, uint32_t range_id);

/* Renews `dependant` when `name` changes in `folder`; with an empty name, when anything does. */
bool folder_add_dependant(struct source *folder, struct bytes name, const struct source *dependant);

/* Retires a unit of the source and everything below it. */
void folder_retire(struct corefs *tree, struct source *source);

#endif
