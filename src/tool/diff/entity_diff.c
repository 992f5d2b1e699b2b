#include "tool/diff/entity_diff.h"

#include <limits.h>
#include <stdio.h>

#include "format/games.h"
#include "text/text.h"
#include "tool/diff/value_diff.h"
#include "tool/output.h"
#include "tool/tree_files.h"

/* A failure is left for the comparison of the plain views to report. */
static bool load_entity(struct corefs *tree, const struct kept_entry *plain, struct buffer *content)
{
    if (!text_ends_with_nocase(plain->name, ".temp.json") &&
        !text_ends_with_nocase(plain->name, ".tblu.json"))
        return false;
    struct bytes stem = entry_stem(plain);
    char name[NAME_MAX + sizeof ENTITY_SUFFIX];
    snprintf(name, sizeof name, "%.*s" ENTITY_SUFFIX, (int)stem.size, stem.data);
    corefs_node folder;
    struct corefs_stat view;
    return corefs_parent(tree, plain->node, &folder) == 0 &&
           corefs_lookup(tree, folder, name, &view) == 0 &&
           file_load(tree, view.node, content) == 0 &&
           !bytes_start_with(buffer_bytes(content), "null");
}

bool entity_diff(struct tree_diff *diff, struct entry_pair pair)
{
    if (!load_entity(diff->old_tree, pair.old, &diff->old_content) ||
        !load_entity(diff->new_tree, pair.new, &diff->new_content))
        return false;
    SCOPED(buffer_free) struct buffer path = buffer_empty(SIZE_MAX);
    buffer_append(&path, diff->path.data, diff->path.size - strlen(".json"));
    buffer_append_string(&path, ENTITY_SUFFIX);
    const char *entity_path = buffer_string(&path);
    need_memory(!path.failed);
    struct changes_scope *scope = &diff->changes.scope;
    bool was_picked = scope->is_picked;
    scope->is_picked |= globs_pick(&diff->changes.style.globs, tree_diff_path(diff));
    value_diff(&diff->changes, entity_path, buffer_bytes(&diff->old_content),
               buffer_bytes(&diff->new_content), NAMES_ENTITIES);
    scope->is_picked = was_picked;
    return true;
}
