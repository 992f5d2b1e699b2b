#include "tool/diff/file_diff.h"

#include <limits.h>

#include "base/memory.h"
#include "text/text.h"
#include "tool/diff/entity_diff.h"
#include "tool/diff/listing.h"
#include "tool/diff/placement.h"
#include "tool/diff/plain_json.h"
#include "tool/diff/value_diff.h"
#include "tool/diff/values/json_text.h"
#include "tool/output.h"
#include "tool/tree_files.h"

#define COMPARISON_STEP (64 * KIB)

/* These two give 0 if the entries are equal, 1 if not, or a negated errno. */
static int compare_links(const struct tree_diff *diff, struct entry_pair pair)
{
    char old[PATH_MAX];
    char new[PATH_MAX];
    int result = corefs_readlink(diff->old_tree, pair.old->node, old, sizeof old);
    if (result == 0)
        result = corefs_readlink(diff->new_tree, pair.new->node, new, sizeof new);
    return result != 0 ? result : strcmp(old, new) != 0;
}

static int compare_bytes(const struct tree_diff *diff, struct entry_pair pair)
{
    uint8_t old[COMPARISON_STEP];
    uint8_t new[COMPARISON_STEP];
    for (uint64_t offset = 0;; offset += COMPARISON_STEP) {
        ssize_t old_size = corefs_read(diff->old_tree, pair.old->node, offset, old, sizeof old);
        ssize_t new_size = corefs_read(diff->new_tree, pair.new->node, offset, new, sizeof new);
        if (old_size < 0 || new_size < 0)
            return (int)MIN(old_size, new_size);
        if (!bytes_equal(bytes_of(old, (size_t)old_size), bytes_of(new, (size_t)new_size)))
            return 1;
        if ((size_t)old_size < COMPARISON_STEP)
            return 0;
    }
}

void file_diff_bytes(struct tree_diff *diff, struct entry_pair pair)
{
    int result =
        pair.new->type == COREFS_LINK ? compare_links(diff, pair) : compare_bytes(diff, pair);
    if (result > 0)
        changes_add_entry(&diff->changes, tree_diff_path(diff), "changed");
    else
        succeeded(result, tree_diff_path(diff));
}

static bool load_both(struct tree_diff *diff, struct entry_pair pair)
{
    const char *path = tree_diff_path(diff);
    return succeeded(file_load(diff->old_tree, pair.old->node, &diff->old_content), path) &&
           succeeded(file_load(diff->new_tree, pair.new->node, &diff->new_content), path);
}

/* A .json that is stored, rather than a view. Where no value differs, its bytes may. */
static void compare_plain_json(struct tree_diff *diff, struct entry_pair pair)
{
    const char *path = tree_diff_path(diff);
    size_t count = diff->changes.count;
    if (plain_json_load(diff->old_tree, pair.old->node, path, "OLD", &diff->old_content) &&
        plain_json_load(diff->new_tree, pair.new->node, path, "NEW", &diff->new_content)) {
        if (placement_is_in(pair.new->name) &&
            placement_remove(&diff->old_content, &diff->new_content))
            return;
        value_diff(&diff->changes, path, buffer_bytes(&diff->old_content),
                   buffer_bytes(&diff->new_content), 0);
    }
    if (diff->changes.count == count)
        file_diff_bytes(diff, pair);
}

static bool is_only_an_error(const struct buffer *json)
{
    struct bytes text = buffer_bytes(json);
    return (bytes_start_with(text, "{\n  \"error\": \"") ||
            bytes_start_with(text, "{\n  \"$error\": \"")) &&
           !memmem(text.data, text.size, ",\n", strlen(",\n"));
}

static void compare_json(struct tree_diff *diff, struct entry_pair pair, struct findings *findings)
{
    const char *path = tree_diff_path(diff);
    size_t count = diff->changes.count;
    if (diff->changes.style.wants_entities && entity_diff(diff, pair)) {
        findings->has_changed_values |= diff->changes.count > count;
        return;
    }
    if (!load_both(diff, pair))
        return;
    /* Two messages are no values. The bytes are compared next. */
    if (entry_is_stored(pair.new) && is_only_an_error(&diff->old_content) &&
        is_only_an_error(&diff->new_content))
        return;
    /* That explains the bytes of a loose .meta, but not those of a resource. */
    if (placement_is_in(pair.new->name) && placement_remove(&diff->old_content, &diff->new_content))
        findings->has_changed_values |= pair.new->origin.role == COREFS_ROLE_DOCUMENT;
    /* A position is no value of the object: it shifts when another is added before it. */
    if (entry_is_keyed_by_position(pair.old) && entry_is_keyed_by_position(pair.new)) {
        json_remove_member(&diff->old_content, "id");
        json_remove_member(&diff->new_content, "id");
    }
    struct bytes old = buffer_bytes(&diff->old_content);
    struct bytes new = buffer_bytes(&diff->new_content);
    bool is_object = pair.new->origin.role == COREFS_ROLE_OBJECT;
    bool has_values = is_object || entry_is_stored(pair.new);
    value_diff(&diff->changes, path, old, new, diff->is_mod && !has_values ? IGNORES_LOST_KEYS : 0);
    findings->has_changed_values |= has_values && diff->changes.count > count;
    if (is_object) {
        findings->has_fields =
            json_member(old, "fields").size > 0 && json_member(new, "fields").size > 0;
        findings->has_extra = json_member(new, "extra").size > 0;
        if (!findings->has_fields && !findings->has_extra)
            diff->opaque_count += diff->changes.count - count;
    }
}

/* Payloads hold table indexes that shift harmlessly, so decoded fields are preferred. */
static void compare_payloads(struct tree_diff *diff, struct entry_pair pair,
                             const struct findings *findings)
{
    size_t count = diff->changes.count;
    if (!findings->has_fields || (findings->has_extra && !findings->has_changed_values))
        file_diff_bytes(diff, pair);
    diff->opaque_count += diff->changes.count - count;
}

static bool is_plain_json(struct entry_pair pair, const struct findings *findings)
{
    return pair.new->type == COREFS_FILE &&entry_is_stored(pair.new) && !pair.new->origin.suffix &&
           !findings->has_json_view &&
           (text_ends_with_nocase(pair.old->name, ".json") ||
            text_ends_with_nocase(pair.new->name, ".json"));
}

void file_diff(struct tree_diff *diff, struct entry_pair pair, struct findings *findings)
{
    bool was_picked = diff->changes.scope.is_picked; /* which entity_diff may set */
    const char *suffix = pair.new->origin.suffix ? pair.new->origin.suffix : "";
    if (text_ends_with_nocase(suffix, ".json"))
        compare_json(diff, pair, findings);
    else if (is_plain_json(pair, findings))
        compare_plain_json(diff, pair);
    else if (!entry_is_stored(pair.new) && strcmp(suffix, ".bin") == 0)
        compare_payloads(diff, pair, findings);
    else if (!entry_is_stored(pair.new) || !findings->has_changed_values)
        file_diff_bytes(diff, pair);
    diff->changes.scope.is_picked = was_picked;
}
