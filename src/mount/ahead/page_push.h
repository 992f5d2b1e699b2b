/*
 * Puts the small files of a folder into the kernel's page cache ahead of a caller that reads them
 * all, which spares a round trip for each.
 *
 * A push waits for any read of the same page, which waits for a worker. So pushing holds no lock
 * that a worker needs, and must be stopped before the workers are.
 */
#ifndef MOUNT_AHEAD_PAGE_PUSH_H
#define MOUNT_AHEAD_PAGE_PUSH_H

#include "mount/ahead/ahead.h"

/* Release it with free(), after page_push_stop if it was used. */
struct page_push *page_push_new(struct ahead *ahead);
/* Returns once no push is under way. */
void page_push_stop(struct page_push *push);

/* The kernel holds the folder's files up to `position`; it takes pushes for no others. */
void page_push_note_listed(struct page_push *push, pid_t caller, corefs_node folder,
                           uint64_t position);
void page_push_note_read(struct page_push *push, pid_t caller, corefs_node file);

#endif
