/* inotify, in terms of folders. The caller does the locking. */
#ifndef TREE_SOURCE_INOTIFY_H
#define TREE_SOURCE_INOTIFY_H

#include "tree/source/folder.h"

enum {
    WATCH_BUCKETS = 1024,
};

struct watches {
    int descriptor; /* -1 if inotify is unavailable */
    struct list buckets[WATCH_BUCKETS];
};

void watches_init(struct watches *watches);
void watches_open(struct watches *watches);
void watches_close(struct watches *watches);

/* False if changes may go unreported; `fault` then says why, where the user can mend it. */
bool watches_add(struct watches *watches, struct folder *folder, int descriptor,
                 struct error *fault);
void watches_remove(struct watches *watches, struct folder *folder);

/* Reads the pending events, and calls `report` for each folder that they concern. */
void watches_read(struct watches *watches, void (*report)(void *argument, struct folder *folder),
                  void *argument);

#endif
