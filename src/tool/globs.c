#include "tool/globs.h"

#include <fnmatch.h>

#include "base/memory.h"
#include "tool/typed_path.h"

static char *trim(char *pattern)
{
    for (size_t length = strlen(pattern); length > 1 && pattern[length - 1] == '/';)
        pattern[--length] = '\0';
    return strncmp(pattern, "./", 2) == 0 ? pattern + 1 : pattern;
}

struct globs globs_of(char **patterns, size_t count)
{
    struct globs globs = {allocated(memory_zeroed(count, sizeof *globs.all)), count};
    for (size_t i = 0; i < count; i++) {
        struct glob *glob = &globs.all[i];
        glob->pattern = trim(patterns[i]);
        glob->unwrapped = allocated(memory_copy_string(glob->pattern));
        typed_path_unwrap(glob->unwrapped);
        /* No listed name shows that it was compressed, so *.zs must not turn into everything. */
        const char *name = basename(glob->unwrapped);
        if (strcmp(glob->unwrapped, glob->pattern) == 0 || name[strspn(name, "*?")] == '\0') {
            free(glob->unwrapped);
            glob->unwrapped = NULL;
        }
    }
    return globs;
}

void globs_free(struct globs *globs)
{
    for (size_t i = 0; i < globs->count; i++)
        free(globs->all[i].unwrapped);
    free(globs->all);
}

/* What must match from the root, or NULL if the pattern may match at any level. */
static const char *anchored(const char *pattern)
{
    return strchr(pattern, '/') ? pattern + (pattern[0] == '/') : NULL;
}

static bool matches(const char *pattern, const char *path)
{
    if (anchored(pattern))
        return fnmatch(anchored(pattern), path, FNM_LEADING_DIR) == 0;
    while (fnmatch(pattern, path, FNM_LEADING_DIR) != 0) {
        path = strchr(path, '/');
        if (!path)
            return false;
        path++;
    }
    return true;
}

bool globs_pick(const struct globs *globs, const char *path)
{
    bool is_picked = globs->count == 0;
    for (size_t i = 0; i < globs->count; i++) {
        struct glob *glob = &globs->all[i];
        if ((!is_picked || !glob->has_matched) &&
            (matches(glob->pattern, path) || (glob->unwrapped && matches(glob->unwrapped, path))))
            glob->has_matched = is_picked = true;
    }
    return is_picked;
}

static bool may_match_below(const char *pattern, const char *folder)
{
    pattern = anchored(pattern);
    return !pattern ||
           strncmp(pattern, folder, MIN(strcspn(pattern, "*?[\\"), strlen(folder))) == 0;
}

bool globs_may_pick_below(const struct globs *globs, const char *folder)
{
    for (size_t i = 0; i < globs->count; i++) {
        const struct glob *glob = &globs->all[i];
        if (may_match_below(glob->pattern, folder) ||
            (glob->unwrapped && may_match_below(glob->unwrapped, folder)))
            return true;
    }
    return globs->count == 0;
}
