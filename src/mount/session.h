/* One mount, from the system call that makes it to the end of its threads. */
#ifndef MOUNT_SESSION_H
#define MOUNT_SESSION_H

#include "corefs/corefs.h"
#include "mount/mount_point.h"

/* Returns after an unmount, or after SIGTERM, SIGINT or SIGHUP, which it answers by unmounting. */
enum mount_exit session_run(struct corefs *tree, const struct arguments *arguments,
                            const struct mount_point *point);

#endif
