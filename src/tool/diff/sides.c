#include "tool/diff/sides.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "tree/api/compare.h"
#include "tree/real_path.h"

#define COMPARED_VIEWS "views=raw:json:text"

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool open_with(struct side *side, const struct invocation *invocation, const char *path,
                      struct tree_needs *needs)
{
    needs->for_diff = true;
    char real[PATH_MAX];
    side->inner = real_path_split(path, real);
    side->tree = open_tree(invocation, side->inner && *side->inner != '\0' ? real : path, needs);
    if (!side->tree || !side->inner)
        return false;
    if (compare_find_top(side->tree, side->inner, &side->top, &side->is_folder) != 0)
        return complain("cannot open %s", path);
    return true;
}

bool side_open(struct side *side, const struct invocation *invocation, const char *path)
{
    return open_with(side, invocation, path,
                     &(struct tree_needs){.forced_options = {COMPARED_VIEWS}});
}

bool side_open_game(struct side *side, const struct invocation *invocation, const char *path)
{
    return open_with(side, invocation, path,
                     &(struct tree_needs){.forced_options = {COMPARED_VIEWS, "names=id", "merge"}});
}

bool side_open_mod(struct side *side, const struct invocation *invocation, const char *path,
                   const char *game_path)
{
    char base[sizeof "base=" + PATH_MAX];
    snprintf(base, sizeof base, "base=%s", game_path);
    struct tree_needs needs = {{is_folder(game_path) ? base : NULL}, {COMPARED_VIEWS, "names=id"}};
    /* Other mods lie over the game, and not over this one. */
    struct invocation own = *invocation;
    const struct word_list *given = &invocation->options;
    SCOPED_FREE const char **options = allocated(memory_zeroed(given->count, sizeof *options));
    own.options = (struct word_list){options};
    for (size_t i = 0; i < given->count; i++) {
        if (!bytes_start_with(bytes_of_string(given->all[i]), "mod="))
            options[own.options.count++] = given->all[i];
    }
    return open_with(side, &own, path, &needs);
}

void side_close(struct side *side)
{
    corefs_close(side->tree);
    *side = (struct side){0};
}
