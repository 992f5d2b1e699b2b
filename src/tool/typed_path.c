#include "tool/typed_path.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define WRAPPER_SUFFIX ".zs"

void typed_path_unwrap(char *path)
{
    const size_t length = strlen(WRAPPER_SUFFIX);
    for (char *at = path; (at = strcasestr(at, WRAPPER_SUFFIX));) {
        if (at[length] == '\0' || at[length] == '/' || at[length] == '.')
            memmove(at, at + length, strlen(at + length) + 1);
        else
            at++;
    }
}

/* Adds NAME + `suffix` to the path, if the tree has that. */
static int try_name(struct corefs *tree, struct tree_path *at, const char *name, const char *suffix,
                    bool needs_folder)
{
    size_t length = strlen(at->path);
    size_t room = sizeof at->path - length;
    struct corefs_stat stat;
    int size = snprintf(at->path + length, room, "%s%s%s", length > 0 ? "/" : "", name, suffix);
    int result = (size_t)size < room ? corefs_resolve(tree, at->path, &stat) : -ENAMETOOLONG;
    if (result == 0 && needs_folder && stat.type != COREFS_FOLDER)
        result = -ENOTDIR;
    if (result == 0)
        at->stat = stat;
    else
        at->path[length] = '\0';
    return result;
}

static int step(struct corefs *tree, struct tree_path *at, const char *name, bool needs_folder,
                bool unwraps)
{
    char unwrapped[PATH_MAX];
    snprintf(unwrapped, sizeof unwrapped, "%s", name);
    typed_path_unwrap(unwrapped);
    bool is_wrapped = strcmp(unwrapped, name) != 0 && unwrapped[0] != '\0';
    if (is_wrapped && unwraps && try_name(tree, at, unwrapped, "", needs_folder) == 0)
        return 0;
    int result = try_name(tree, at, name, "", needs_folder);
    if (result != -ENOENT && result != -ENOTDIR)
        return result;
    if (is_wrapped && try_name(tree, at, unwrapped, "", needs_folder) == 0)
        return 0;
    return needs_folder && try_name(tree, at, name, ".files", true) == 0 ? 0 : result;
}

/* Goes on from `at`. A path that ends in a separator must be a folder's. */
static int follow(struct corefs *tree, struct tree_path *at, const char *typed,
                  const char *separators, bool unwraps)
{
    char storage[PATH_MAX];
    if (snprintf(storage, sizeof storage, "%s", typed) >= PATH_MAX)
        return -ENAMETOOLONG;
    int result = 0;
    for (char *rest = storage; result == 0 && rest;) {
        const char *name = strsep(&rest, separators);
        if (name[0] != '\0' && strcmp(name, ".") != 0)
            result = step(tree, at, name, rest != NULL, unwraps);
    }
    return result;
}

/* A name may have a backslash in it, so that is tried first. */
static int resolve(struct corefs *tree, const struct tree_path *start, const char *typed,
                   bool unwraps, struct tree_path *found)
{
    *found = *start;
    int result = follow(tree, found, typed, "/", unwraps);
    if (result != -ENOENT || !strchr(typed, '\\'))
        return result;
    *found = *start;
    return follow(tree, found, typed, "/\\", unwraps);
}

/* Cuts `path` down to what is on the disk, perhaps as NAME.zs, and returns the length kept. */
static size_t cut_to_existing(char path[PATH_MAX], bool *is_file)
{
    struct stat status = {0};
    size_t length = strlen(path);
    while (stat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR) && length > 0) {
        snprintf(path + length, PATH_MAX - length, WRAPPER_SUFFIX);
        if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
            break;
        const char *slash = memrchr(path, '/', length);
        length = slash ? (size_t)(slash - path) : 0;
        path[length] = '\0';
    }
    *is_file = S_ISREG(status.st_mode);
    return length;
}

bool source_open(struct open_source *source, const struct invocation *invocation,
                 const char *operand, const struct tree_needs *needs)
{
    *source = (struct open_source){.operand = operand};
    if (operand[0] == '\0' || snprintf(source->on_disk, PATH_MAX, "%s", operand) >= PATH_MAX)
        return complain("cannot open %s: %s", operand,
                        strerror(operand[0] == '\0' ? ENOENT : ENAMETOOLONG));
    bool is_file;
    size_t length = cut_to_existing(source->on_disk, &is_file);
    const char *inner = operand + length;
    if (source->on_disk[0] == '\0')
        snprintf(source->on_disk, PATH_MAX, "%s", operand[0] == '/' ? "/" : ".");

    /* The tree of one file has that file at its root, by the name that links lead to. */
    char real[PATH_MAX];
    char typed[2 * PATH_MAX];
    bool enters_file =
        is_file && strcmp(source->on_disk, operand) != 0 && realpath(source->on_disk, real);
    snprintf(typed, sizeof typed, "%s%s", enters_file ? basename(real) : "", inner);

    struct tree_path root = {0};
    source->tree = open_tree(invocation, source->on_disk, needs);
    if (!source->tree)
        return false;
    int result = corefs_stat(source->tree, COREFS_ROOT, &root.stat);
    if (result == 0)
        result = resolve(source->tree, &root, typed, true, &source->top);
    return result == 0 || complain("cannot open %s: %s", operand, strerror(-result));
}

void source_close(struct open_source *source)
{
    corefs_close(source->tree);
    source->tree = NULL;
}

/* A shell completes a path with SOURCE at its start. NULL if `typed` is no such path. */
static const char *after_source(const struct open_source *source, const char *typed)
{
    size_t length = strlen(source->operand);
    length -= source->operand[length - 1] == '/';
    return strncmp(typed, source->operand, length) == 0 && typed[length] == '/' ? typed + length
                                                                                : NULL;
}

bool source_find(const struct open_source *source, const char *typed, bool unwraps,
                 struct tree_path *found)
{
    int result = resolve(source->tree, &source->top, typed, unwraps, found);
    if (result == -ENOENT && after_source(source, typed))
        result = resolve(source->tree, &source->top, after_source(source, typed), unwraps, found);
    if (result == -ENOENT)
        return complain("%s: %s (%s)", typed, strerror(ENOENT),
                        access(typed, F_OK) == 0 ? "there is one SOURCE, and a PATH lies within it"
                                                 : "corefs-tool ls -R SOURCE lists the paths");
    const char *below = found->path + strlen(source->top.path);
    below += *below == '/';
    memmove(found->path, below, strlen(below) + 1);
    return succeeded(result, typed);
}

void source_visit_paths(const struct open_source *source, char *const *typed, size_t count,
                        bool (*visit)(void *argument, struct corefs *tree,
                                      const struct tree_path *path),
                        void *argument)
{
    for (size_t i = 0; i < count + (count == 0); i++) {
        struct tree_path path;
        if (source_find(source, count > 0 ? typed[i] : "", true, &path) &&
            !visit(argument, source->tree, &path))
            return;
    }
}
