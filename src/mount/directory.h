/* Answering READDIR and READDIRPLUS. */
#ifndef MOUNT_DIRECTORY_H
#define MOUNT_DIRECTORY_H

#include "mount/mount.h"

void directory_reply(fuse_req_t request, corefs_node folder, size_t size, off_t offset,
                     bool is_plus);

#endif
