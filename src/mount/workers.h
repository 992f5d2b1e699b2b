/*
 * The threads that answer requests. Another is started whenever all are busy, so that slow work
 * holds nobody else up. libfuse's own loop does that too, but it cannot keep serving while the
 * threads that wait on the kernel are stopped.
 */
#ifndef MOUNT_WORKERS_H
#define MOUNT_WORKERS_H

#include "mount/mount.h"

/* Returns once INIT has been answered. An unmount later sends this process SIGTERM. */
struct workers *workers_start(struct mount *mount);

/* Lets each finish its request. Accepts NULL. */
void workers_stop(struct workers *workers);

#endif
