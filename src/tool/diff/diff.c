#include <stdlib.h>

#include "tool/diff/entity_diff.h"
#include "tool/diff/mod_diff.h"
#include "tool/diff/sides.h"
#include "tool/walk.h"

static bool read_only_file(const struct side *side, struct entries *entries)
{
    return succeeded(side->top == COREFS_ROOT ? entries_read(entries, side->tree, COREFS_ROOT)
                                              : entries_read_item(entries, side->tree, side->top),
                     side->inner);
}

/* Two files are compared with each other, whatever their names. */
static void compare_only_files(struct tree_diff *diff, const struct side *old_side,
                               const struct side *new_side)
{
    SCOPED(entries_free) struct entries old = {0};
    SCOPED(entries_free) struct entries new = {0};
    if (read_only_file(old_side, &old) && read_only_file(new_side, &new) && new.count > 0)
        tree_diff_items(diff, entries_item(&old, 0), entries_item(&new, 0));
}

/* Two downloads of a mod often differ in the name of the one folder that holds everything. */
static void skip_top_folders(struct side *old, struct side *new)
{
    SCOPED(entries_free) struct entries before = {0};
    SCOPED(entries_free) struct entries now = {0};
    if (old->top == COREFS_ROOT || new->top == COREFS_ROOT || !old->is_folder ||
        entries_read(&before, old->tree, old->top) != 0 ||
        entries_read(&now, new->tree, new->top) != 0 || before.count != 1 || now.count != 1)
        return;
    if (before.all->type == COREFS_FOLDER && now.all->type == COREFS_FOLDER &&
        !entry_is_stored(before.all) && !entry_is_stored(now.all) &&
        strcmp(before.all->name, now.all->name) != 0) {
        warn_user("comparing the folders %s and %s", before.all->name, now.all->name);
        old->top = before.all->node;
        new->top = now.all->node;
    }
}

static bool open_sides(const struct invocation *invocation, struct side *old, struct side *new)
{
    char *const *paths = invocation->operands;
    if (invocation->is_mod)
        return side_open_game(old, invocation, paths[0]) &&
               side_open_mod(new, invocation, paths[1], paths[0]);
    return side_open(old, invocation, paths[0]) && side_open(new, invocation, paths[1]) &&
           (old->is_folder == new->is_folder ||
            complain(
                "give two folders or two files, or --mod to find a file's original in a game"));
}

/* The trees of a mod have names=id whatever the user says, so they cannot be asked. */
static bool asks_for_titles(const struct invocation *invocation)
{
    for (size_t i = invocation->options.count; i-- > 0;) {
        if (bytes_start_with(bytes_of_string(invocation->options.all[i]), "names="))
            return strcmp(invocation->options.all[i], "names=title") == 0;
    }
    return false;
}

static enum walk_verdict match_glob(void *argument, const struct step *step)
{
    const struct changes_style *style = argument;
    const struct globs *globs = &style->globs;
    if (globs_pick(globs, step->path) ||
        (style->wants_entities && entity_is_picked(globs, step->path)))
        return WALK_STOP;
    return globs_may_pick_below(globs, step->path) ? WALK_ON : WALK_PAST;
}

/* The comparison has reported those that concern it. */
static void ignore_failure(void *argument, const char *path, int result)
{
    (void)argument, (void)path, (void)result;
}

static void walk_side(const struct side *side, struct walker *walker)
{
    walker->top = side->is_folder ? side->top : COREFS_ROOT;
    walk_tree(side->tree, walker);
}

/* A glob that met nothing may be for something unchanged, which the comparison never entered. */
static void check_globs(const struct invocation *invocation, const struct tree_diff *diff,
                        const struct side *old, const struct side *new)
{
    const struct globs *globs = &diff->changes.style.globs;
    for (size_t i = 0; i < globs->count; i++) {
        struct glob *glob = &globs->all[i];
        struct changes_style style = diff->changes.style;
        style.globs = (struct globs){glob, 1};
        struct walker walker = {.visit = match_glob, .argument = &style, .fail = ignore_failure};
        if (!glob->has_matched)
            walk_side(new, &walker);
        if (!glob->has_matched && !invocation->is_mod)
            walk_side(old, &walker);
        if (!glob->has_matched)
            complain("nothing matches '%s'; globs go by the paths that diff prints, with no .zs",
                     glob->pattern);
    }
}

enum exit_status run_diff(const struct invocation *invocation)
{
    SCOPED(side_close) struct side old = {0};
    SCOPED(side_close) struct side new = {0};
    if (!open_sides(invocation, &old, &new))
        return EXIT_ERROR;
    if (!invocation->is_mod)
        skip_top_folders(&old, &new);
    SCOPED(tree_diff_free)
    struct tree_diff diff = tree_diff_of(old.tree, new.tree, invocation->is_mod);
    struct changes_style style = {
        .wants_json = invocation->wants_json,
        .wants_stat = invocation->wants_stat,
        .wants_labels = invocation->wants_labels || output_is_terminal(),
        .wants_entities =
            invocation->wants_labels || (output_is_terminal() && !invocation->wants_json),
        .wants_titles = asks_for_titles(invocation),
        .globs = globs_of(invocation->operands + 2, invocation->operand_count - 2),
    };
    changes_begin(&diff.changes, &style);
    if (invocation->is_mod)
        mod_diff(&(struct mod_diff){&diff, old.top, invocation->operands[1], new.inner});
    else if (old.is_folder)
        tree_diff_folders(&diff, old.top, new.top);
    else
        compare_only_files(&diff, &old, &new);
    changes_end(&diff.changes);
    check_globs(invocation, &diff, &old, &new);
    globs_free(&style.globs);
    return diff.changes.picked_count > 0 ? EXIT_FINDING : EXIT_OK;
}
