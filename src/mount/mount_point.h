/* Checking the mount point, and making it if it is missing. */
#ifndef MOUNT_MOUNT_POINT_H
#define MOUNT_MOUNT_POINT_H

#include <limits.h>

#include "mount/arguments.h"

struct mount_point {
    char path[PATH_MAX];   /* absolute, with no links */
    char source[PATH_MAX]; /* likewise */
    bool was_made;
    int lock; /* a descriptor, or -1 */
};

/* Reports what is wrong, and then leaves nothing behind. */
bool mount_point_prepare(const struct arguments *arguments, struct mount_point *point);

/* Removes the folder if we made it. */
void mount_point_tidy(const struct mount_point *point);

#endif
