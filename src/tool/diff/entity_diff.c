#include "tool/diff/entity_diff.h"

#include "format/games.h"
#include "text/text.h"
#include "tool/diff/value_diff.h"
#include "tool/diff/values/json_text.h"
#include "tool/output.h"
#include "tool/tree_files.h"

static bool is_plain_view(const char *path)
{
    return text_ends_with_nocase(path, ".temp.json") || text_ends_with_nocase(path, ".tblu.json");
}

static const char *entity_path_of(const char *plain, struct buffer *path)
{
    buffer_append(path, plain, strlen(plain) - strlen(".json"));
    buffer_append_string(path, ENTITY_SUFFIX);
    const char *text = buffer_string(path);
    need_memory(!path->failed);
    return text;
}

bool entity_is_picked(const struct globs *globs, const char *path)
{
    SCOPED(buffer_free) struct buffer storage = buffer_empty(SIZE_MAX);
    return is_plain_view(path) && globs_pick(globs, entity_path_of(path, &storage));
}

/* A failure to read is left for the comparison of the plain views to report. */
static bool load_entity(struct corefs *tree, const struct kept_entry *plain, struct buffer *content)
{
    SCOPED(buffer_free) struct buffer name = buffer_empty(SIZE_MAX);
    corefs_node folder;
    struct corefs_stat view;
    return is_plain_view(plain->name) && corefs_parent(tree, plain->node, &folder) == 0 &&
           corefs_lookup(tree, folder, entity_path_of(plain->name, &name), &view) == 0 &&
           file_load(tree, view.node, content) == 0;
}

static void take_mismatch(struct tree_diff *diff, const char *side, struct buffer *content)
{
    struct bytes note = json_string_body(json_member(buffer_bytes(content), ENTITY_MISMATCH_KEY));
    if (note.size == 0)
        return;
    if (diff->changes.scope.is_picked)
        warn_user("%s: in %s, %.*s", tree_diff_path(diff), side, (int)note.size, note.data);
    json_remove_member(content, ENTITY_MISMATCH_KEY);
}

/* In place of an entity that cannot be written, the view is a string with the cause. */
static bool check_entity(struct tree_diff *diff, const char *side, struct buffer *content)
{
    if (!bytes_start_with(buffer_bytes(content), "\"")) {
        take_mismatch(diff, side, content);
        return true;
    }
    struct bytes cause = json_string_body(bytes_of(content->data, content->size - strlen("\n")));
    if (diff->changes.scope.is_picked)
        warn_user("%s: it is compared by its indices, since in %s: %.*s", tree_diff_path(diff),
                  side, (int)cause.size, cause.data);
    return false;
}

bool entity_diff(struct tree_diff *diff, struct entry_pair pair)
{
    const struct globs *globs = &diff->changes.style.globs;
    const char *plain = tree_diff_path(diff);
    if (!load_entity(diff->old_tree, pair.old, &diff->old_content) ||
        !load_entity(diff->new_tree, pair.new, &diff->new_content))
        return false;
    diff->changes.scope.is_picked |= globs_pick(globs, plain) || entity_is_picked(globs, plain);
    if (!check_entity(diff, diff->is_mod ? "the game" : "OLD", &diff->old_content) ||
        !check_entity(diff, diff->is_mod ? "the mod" : "NEW", &diff->new_content))
        return false;
    SCOPED(buffer_free) struct buffer path = buffer_empty(SIZE_MAX);
    value_diff(&diff->changes, entity_path_of(plain, &path), buffer_bytes(&diff->old_content),
               buffer_bytes(&diff->new_content), NAMES_ENTITIES);
    return true;
}
