/* The FUSE operations: each asks the tree and replies once. The user data is a struct mount. */
#ifndef MOUNT_OPERATIONS_H
#define MOUNT_OPERATIONS_H

#include "mount/mount.h"

extern const struct fuse_lowlevel_ops mount_operations;

#endif
