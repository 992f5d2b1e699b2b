/* The public calls that go from names to nodes. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>

#include "tree/api/stat.h"
#include "tree/api/stats_file.h"
#include "tree/nodes/lookup.h"
#include "tree/state.h"

enum {
    MAX_LINKS = 40,
};

static int look_up(struct corefs *tree, corefs_node id, const char *name, struct corefs_stat *stat)
{
    struct error error = {0};
    struct lookup lookup = {.name = bytes_of_string(name), .ignore_case = tree->options.nocase};
    SCOPED(node_close) struct open_node folder;
    SCOPED(node_close) struct open_node inside = {0};
    struct open_node found = {0};
    int result = 0;
    if (!node_open(tree, id, &folder, &error))
        result = -error_errno(&error);
    else if (!node_enter(&folder, &inside, &error) ||
             !lookup_child(&inside, &lookup, &found, &error))
        result = error.code != 0 ? node_result(found.range ? &found : &folder, &error) : -ENOENT;
    else if (!stat_fill(&found, stat, &error))
        result = node_result(&found, &error);
    /* The watcher invalidates only the exact name, so an inexact match must not be cached. */
    stat->flags = lookup.was_inexact ? COREFS_VOLATILE : 0;
    return result;
}

int corefs_lookup(struct corefs *tree, corefs_node folder, const char *name,
                  struct corefs_stat *stat)
{
    if (node_id_range(folder) == STATS_RANGE ||
        (folder == COREFS_ROOT && strcmp(name, STATS_FOLDER_NAME) == 0))
        return stats_file_lookup(tree, folder, name, stat);
    int result = look_up(tree, folder, name, stat);
    /* ESTALE has marked the folder dirty, so a second try sees the new state. */
    return result == -ESTALE ? look_up(tree, folder, name, stat) : result;
}

static int step(struct corefs *tree, const char *name, struct corefs_stat *stat)
{
    if (stat->type != COREFS_FOLDER)
        return -ENOTDIR;
    if (name[0] == '\0' || strcmp(name, ".") == 0)
        return 0;
    if (strcmp(name, "..") != 0)
        return corefs_lookup(tree, stat->node, name, stat);
    corefs_node parent;
    int result = stat->node == COREFS_ROOT ? -ENOENT : corefs_parent(tree, stat->node, &parent);
    return result == 0 ? corefs_stat(tree, parent, stat) : result;
}

/* Writes "TARGET/after" to `rest`. */
static int expand_link(struct corefs *tree, corefs_node link, const char *after,
                       char rest[PATH_MAX])
{
    char target[PATH_MAX];
    int result = corefs_readlink(tree, link, target, sizeof target);
    if (result != 0 || target[0] == '/')
        return result != 0 ? result : -ENOENT;
    size_t length = strlen(target);
    if (after &&
        snprintf(target + length, PATH_MAX - length, "/%s", after) >= (int)(PATH_MAX - length))
        return -ENAMETOOLONG;
    memcpy(rest, target, strlen(target) + 1);
    return 0;
}

int corefs_resolve(struct corefs *tree, const char *path, struct corefs_stat *stat)
{
    char rest[PATH_MAX];
    if (snprintf(rest, sizeof rest, "%s", path) >= PATH_MAX)
        return -ENAMETOOLONG;
    int result = corefs_stat(tree, COREFS_ROOT, stat);
    char *next = rest;
    for (int links = 0; result == 0 && next;) {
        struct corefs_stat folder = *stat;
        result = step(tree, strsep(&next, "/"), stat);
        if (result != 0 || stat->type != COREFS_LINK)
            continue;
        result = ++links > MAX_LINKS ? -ELOOP : expand_link(tree, stat->node, next, rest);
        *stat = folder;
        next = rest;
    }
    return result;
}
