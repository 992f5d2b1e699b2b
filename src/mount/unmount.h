/* corefs -u. */
#ifndef MOUNT_UNMOUNT_H
#define MOUNT_UNMOUNT_H

#include "mount/log.h"

/* Unmounts a mount of corefs, alive or dead, or reports why it cannot. */
enum mount_exit unmount(const char *path);

#endif
