/* Answering READDIR and READDIRPLUS. */
#ifndef MOUNT_READDIR_H
#define MOUNT_READDIR_H

#include "mount/mount.h"

void readdir_reply(fuse_req_t request, corefs_node folder, size_t size, off_t offset, bool is_plus);

#endif
