/*
 * Puts the small files of a folder into the kernel's page cache ahead of a caller that reads them
 * all, which spares a round trip for each.
 *
 * A push waits for any read of the same page, which waits for a worker. So pushing holds no lock
 * that a worker needs, and must be stopped before the workers are.
 */
#ifndef MOUNT_AHEAD_PAGE_PUSH_H
#define MOUNT_AHEAD_PAGE_PUSH_H

#include "mount/mount.h"

struct pusher *pusher_new(struct mount *mount);
/* Returns once no push is under way. */
void pusher_stop(struct pusher *pusher);
/* Accepts NULL. */
void pusher_free(struct pusher *pusher);

/* The kernel holds the folder's files up to `position`; it takes pushes for no others. */
void pusher_note_listed(struct pusher *pusher, pid_t caller, corefs_node folder, uint64_t position);
void pusher_note_read(struct pusher *pusher, pid_t caller, corefs_node file);

#endif
