/*
 * Walks the tree a little ahead of a caller that goes through it depth first, as grep -r, diff and
 * cp do, so that containers are open and views rendered when it gets there.
 *
 * It follows one caller, stays below the folder where the caller began, and goes no deeper than the
 * caller has. Its lead is at most the number of entries predicted correctly so far.
 */
#ifndef MOUNT_AHEAD_DIR_PREFETCH_H
#define MOUNT_AHEAD_DIR_PREFETCH_H

#include "mount/ahead/ahead.h"

struct listing_note {
    pid_t caller;
    corefs_node folder;
    corefs_node parent; /* 0 unless this part is the start of the folder */
    size_t entry_count;
    bool wants_sizes;
};

struct dir_prefetch *dir_prefetch_new(struct ahead *ahead);
/* Once no listing can be noted any more. Accepts NULL. */
void dir_prefetch_free(struct dir_prefetch *self);

/* A part of a folder has been listed. */
void dir_prefetch_note_listing(struct dir_prefetch *self, const struct listing_note *note);

/* Whether it is walking, or lingering for its caller to catch up. */
bool dir_prefetch_is_running(const struct dir_prefetch *self);

#endif
