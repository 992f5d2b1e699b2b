#include "mount/mount_point.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/filesystem_magic.h"
#include "text/path.h"

enum {
    LOCK_TRIES = 200,
    LOCK_INTERVAL_US = 10000,
};

bool mount_point_make_absolute(const char *path, char absolute[PATH_MAX])
{
    char folder[PATH_MAX];
    char name[PATH_MAX];
    char parent[PATH_MAX];
    if (realpath(path, absolute))
        return true;
    if ((errno != ENOENT && errno != ENOTCONN) || path[0] == '\0')
        return false;
    snprintf(folder, sizeof folder, "%s", path);
    snprintf(name, sizeof name, "%s", path);
    errno = ENAMETOOLONG;
    return realpath(dirname(folder), parent) && path_join(absolute, parent, basename(name));
}

static bool is_fuse_root(const char *path, const struct stat *status)
{
    char parent[PATH_MAX];
    struct stat above;
    struct statfs filesystem;
    return path_join(parent, path, "..") && stat(parent, &above) == 0 &&
           above.st_dev != status->st_dev && statfs(path, &filesystem) == 0 &&
           filesystem.f_type == FUSE_SUPER_MAGIC;
}

static bool has_entries(const char *path)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    const struct dirent *entry = readdir(folder);
    while (entry && path_is_dots(entry->d_name))
        entry = readdir(folder);
    bool found = entry != NULL;
    closedir(folder);
    return found;
}

static const char *explain(int code)
{
    return code == ENOTCONN ? "a dead mount is on it; remove that with corefs -u" : strerror(code);
}

/*
 * Whoever made a mount point locks it until it has removed it, which is a moment after the unmount.
 * The wait is bounded, because a lazy unmount can keep that process alive for any time.
 */
static int lock_folder(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int i = 0; descriptor >= 0 && i < LOCK_TRIES; i++) {
        if (flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        usleep(LOCK_INTERVAL_US);
    }
    return descriptor;
}

void mount_point_wait(const char *path)
{
    int lock = lock_folder(path);
    if (lock >= 0)
        close(lock);
}

/* NULL, or why it cannot be used. */
static const char *prepare(const struct arguments *arguments, struct mount_point *point)
{
    struct stat status;
    if (!realpath(arguments->source, point->source) ||
        !mount_point_make_absolute(arguments->mount_point, point->path))
        return explain(errno);
    if (path_is_within(point->path, point->source))
        return "it is inside the source; choose a folder outside it";
    if (path_is_within(point->source, point->path))
        return "the source is inside it and would be hidden; choose another folder";
    mount_point_wait(point->path);
    if (stat(point->path, &status) != 0) {
        point->was_made = errno == ENOENT && mkdir(point->path, ACCESSPERMS) == 0;
        if (point->was_made)
            point->lock = lock_folder(point->path);
        return point->was_made ? NULL : explain(errno);
    }
    if (!S_ISDIR(status.st_mode))
        return "it is not a folder";
    if (is_fuse_root(point->path, &status))
        return "something is mounted there already; unmount it with fusermount3 -u";
    if (!arguments->allows_nonempty && has_entries(point->path))
        return "it is not empty; choose another folder, or hide its files with -o nonempty";
    return NULL;
}

bool mount_point_prepare(const struct arguments *arguments, struct mount_point *point)
{
    point->was_made = false;
    point->lock = -1;
    const char *obstacle = prepare(arguments, point);
    if (obstacle)
        log_message("cannot mount on %s: %s", arguments->mount_point, obstacle);
    return !obstacle;
}

void mount_point_tidy(const struct mount_point *point)
{
    if (point->was_made)
        rmdir(point->path);
    if (point->lock >= 0)
        close(point->lock);
}
