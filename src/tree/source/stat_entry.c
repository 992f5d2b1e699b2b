#include "tree/source/stat_entry.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/hash.h"
#include "stream/file.h"
#include "text/path.h"
#include "tree/state.h"

enum {
    MOST_LINKS = 40,
};

static bool is_own_mount(const struct corefs *tree, const char *path)
{
    return tree->server.mount_point && path_is_within(path, tree->server.mount_point);
}

/* Replaces the link that `done` ends in by its text, at the head of `rest`. */
static bool expand_link(char done[PATH_MAX], char rest[PATH_MAX], const char *after_link)
{
    char text[PATH_MAX];
    ssize_t length = readlink(done, text, sizeof text - 1);
    if (length <= 0 || snprintf(text + length, sizeof text - (size_t)length, "/%s", after_link) >=
                           (ssize_t)sizeof text - length)
        return false;
    *(text[0] == '/' ? done : strrchr(done, '/')) = '\0';
    memcpy(rest, text, strlen(text) + 1);
    return true;
}

/* realpath, except that it gives up before it would ask our own mount and wait on ourselves. */
static bool resolve(const struct corefs *tree, const char *path, char done[PATH_MAX])
{
    char rest[PATH_MAX];
    snprintf(rest, sizeof rest, "%s", path);
    done[0] = '\0';
    char *next = rest;
    for (int links = 0; next;) {
        const char *name = strsep(&next, "/");
        size_t length = strlen(done);
        struct stat status;
        if (strcmp(name, "..") == 0 && length > 0)
            *strrchr(done, '/') = '\0';
        if (path_is_dots(name))
            continue;
        if (snprintf(done + length, PATH_MAX - length, "/%s", name) >= (int)(PATH_MAX - length) ||
            is_own_mount(tree, done) || lstat(done, &status) != 0)
            return false;
        if (!S_ISLNK(status.st_mode))
            continue;
        if (++links > MOST_LINKS || !expand_link(done, rest, next ? next : ""))
            return false;
        next = rest;
    }
    if (done[0] == '\0')
        memcpy(done, "/", sizeof "/");
    return true;
}

static const struct source *root_of(const struct source *source)
{
    while (source->unit.parent)
        source = source_parent(source);
    return source;
}

/* Whether following a link to this folder would lead back to where we are. */
static bool leads_back(const struct lookout *lookout, const char *real)
{
    for (const struct source *above = lookout->folder; above; above = source_parent(above)) {
        if (above->target &&
            (path_is_within(above->target, real) || path_is_within(real, above->target)))
            return true;
    }
    return false;
}

/* A link's text for the tree: relative where that keeps it within the mount, else absolute. */
static void spell_link(struct lookout *lookout, const char *real)
{
    const char *root = root_of(lookout->folder)->target;
    struct buffer text = buffer_over(lookout->target, PATH_MAX, PATH_MAX);
    if (path_is_within(real, root)) {
        for (const struct source *at = lookout->folder; at->unit.parent; at = source_parent(at))
            buffer_append_string(&text, "../");
        real += strlen(root);
        real += *real == '/';
    }
    buffer_append_string(&text, *real != '\0' ? real : ".");
    if (buffer_string(&text)[0] == '\0')
        memcpy(lookout->target, ".", sizeof ".");
}

static int look_through_link(struct lookout *lookout, const char *path, struct sighting *sighting)
{
    char real[PATH_MAX];
    struct stat status;
    lookout->saw_link = true;
    if (!resolve(lookout->tree, path, real) || lstat(real, &status) != 0) {
        ssize_t length =
            readlinkat(lookout->descriptor, sighting->name, lookout->target, PATH_MAX - 1);
        if (length < 0)
            return errno == EINVAL ? ENOENT : errno;
        lookout->target[length] = '\0';
    } else if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)) {
        return ENOENT;
    } else if (lookout->tree->options.shared ||
               (S_ISDIR(status.st_mode) && leads_back(lookout, real))) {
        spell_link(lookout, real);
    } else {
        memcpy(lookout->target, real, strlen(real) + 1);
        sighting->status = status;
        sighting->is_outside = !path_is_within(real, root_of(lookout->folder)->target);
    }
    sighting->target = bytes_of(lookout->target, strlen(lookout->target) + 1);
    return 0;
}

void sighting_heed_acl(struct stat *status, int folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/self/fd/%d/%s", folder, name);
    if (lgetxattr(path, "system.posix_acl_access", NULL, 0) >= 0 ||
        (errno != ENODATA && errno != ENOTSUP))
        status->st_mode &= ~(mode_t)(S_IRWXG | S_IRWXO);
}

int sighting_take(struct lookout *lookout, const char *name, struct sighting *sighting)
{
    const struct corefs *tree = lookout->tree;
    char path[PATH_MAX];
    *sighting = (struct sighting){.name = name};
    struct stat *status = &sighting->status;
    if (!path_join(path, lookout->real_path, name) || is_own_mount(tree, path))
        return ENOENT;
    if (fstatat(lookout->descriptor, name, status, AT_SYMLINK_NOFOLLOW) != 0)
        return errno;
    int failure = S_ISLNK(status->st_mode) ? look_through_link(lookout, path, sighting) : 0;
    if (failure != 0)
        return failure;
    if (tree->server.mount_point && status->st_dev == tree->server.mount_device)
        return ENOENT; /* bound into the source */
    if (tree->options.shared)
        sighting_heed_acl(status, lookout->descriptor, name);
    sighting->stamp_kind =
        status->st_dev == lookout->device ? lookout->folder->stamp_kind : file_stamp_kind(path);

    switch (status->st_mode & S_IFMT) {
    case S_IFREG:
        lookout->saw_link |= status->st_nlink > 1;
        sighting->kind = UNIT_FILE;
        sighting->stamp = file_stamp(status, sighting->stamp_kind);
        return 0;
    case S_IFDIR:
        sighting->kind = UNIT_FOLDER;
        sighting->stamp = folder_stamp(status, sighting->stamp_kind);
        return 0;
    case S_IFLNK:
        sighting->kind = UNIT_LINK;
        sighting->stamp = hash_bytes(0, sighting->target);
        status->st_size = (off_t)sighting->target.size - 1;
        return 0;
    default:
        return ENOENT;
    }
}
