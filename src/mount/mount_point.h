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

/* realpath for a path whose last name may be missing, or a dead mount. */
bool mount_point_make_absolute(const char *path, char absolute[PATH_MAX]);

/* After an unmount: waits briefly, until a corefs that made the folder has removed it. */
void mount_point_wait(const char *path);

/* Removes the folder if we made it. */
void mount_point_tidy(const struct mount_point *point);

#endif
