#include "mount/unmount.h"

#include <errno.h>
#include <mntent.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "mount/mount_point.h"

/* Of several mounts on one folder, the last is on top. */
static bool is_ours(const char *path)
{
    FILE *table = setmntent("/proc/self/mounts", "re");
    bool found = !table; /* then fusermount3 will tell */
    for (const struct mntent *entry; table && (entry = getmntent(table));) {
        if (strcmp(entry->mnt_dir, path) == 0)
            found = strcmp(entry->mnt_type, "fuse.corefs") == 0;
    }
    if (table)
        endmntent(table);
    return found;
}

/* NULL, or why it failed. fusermount3 prints the system's reason itself. */
static const char *run_fusermount(char *path)
{
    char *words[] = {"fusermount3", "-u", "--", path, NULL};
    pid_t child;
    int status;
    if (posix_spawnp(&child, words[0], NULL, NULL, words, environ) != 0)
        return "fusermount3 cannot be run; install the package fuse3";
    if (waitpid(child, &status, 0) == child && status == 0)
        return NULL;
    return "if it is busy, leave it in every shell and program, or force it with fusermount3 -uz";
}

enum mount_exit unmount(const char *path)
{
    char absolute[PATH_MAX];
    const char *obstacle = !mount_point_make_absolute(path, absolute) ? strerror(errno)
                           : !is_ours(absolute) ? "corefs is not mounted there"
                                                : run_fusermount(absolute);
    if (obstacle) {
        log_message("cannot unmount %s: %s", path, obstacle);
        return EXIT_MOUNT;
    }
    mount_point_wait(absolute);
    return EXIT_OK;
}
