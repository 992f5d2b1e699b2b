#include "tool/diff/tree_diff.h"

#include "text/text.h"
#include "tool/diff/entity_diff.h"
#include "tool/diff/file_diff.h"
#include "tool/diff/item_pairs.h"
#include "tool/diff/references.h"
#include "tool/diff/titles.h"
#include "tool/output.h"
#include "tool/tree_files.h"

static void compare_listings(struct tree_diff *diff, struct entry_pair folders);

static bool is_plain_folder(const struct kept_entry *entry)
{
    return entry->type == COREFS_FOLDER && !entry->origin.format && !entry->origin.suffix;
}

static bool holds_objects(const struct kept_entry *container)
{
    return entry_is_stored(container) && !(container->origin.flags & COREFS_ARCHIVE);
}

static bool is_merged(const struct kept_entry *entry)
{
    return !entry_is_stored(entry) && entry->origin.flags & COREFS_ARCHIVE;
}

/* Whether a glob picks the entry of the current folder or, with `or_below`, may pick within it. */
static bool is_picked(struct tree_diff *diff, const struct kept_entry *entry, bool or_below)
{
    const struct globs *globs = &diff->changes.style.globs;
    if (globs->count == 0)
        return true;
    size_t mark = path_push(&diff->path, entry->name);
    const char *path = tree_diff_path(diff);
    bool result = globs_pick(globs, path) || diff->changes.scope.is_picked ||
                  (diff->changes.style.wants_entities && entity_is_picked(globs, path)) ||
                  (or_below && entry->type == COREFS_FOLDER && globs_may_pick_below(globs, path));
    buffer_rewind(&diff->path, mark);
    return result;
}

static bool is_any_picked(struct tree_diff *diff, struct item item, bool or_below)
{
    bool result = false;
    for (size_t i = 0; i < item.count; i++)
        result |= is_picked(diff, &item.entries[i], or_below);
    return result;
}

/* A folder goes file by file. A container is one entry, unless the globs pick only within it. */
static void report_unpaired(struct tree_diff *diff, const struct kept_entry *entry, bool is_new)
{
    size_t count = diff->changes.count;
    if (is_plain_folder(entry) || (entry->type == COREFS_FOLDER && !diff->changes.scope.is_picked))
        compare_listings(diff, (struct entry_pair){is_new ? NULL : entry, is_new ? entry : NULL});
    if (diff->changes.count == count && !(is_plain_folder(entry) && entry->origin.container))
        changes_add_entry(&diff->changes, tree_diff_path(diff), is_new ? "added" : "removed");
}

/* Looks up a name that may be unlisted in both folders. */
static bool find_in_both(const struct tree_diff *diff, struct entry_pair folders, const char *name,
                         enum corefs_type type, struct kept_entry found[2])
{
    struct corefs_stat old;
    struct corefs_stat new;
    if (corefs_lookup(diff->old_tree, folders.old->node, name, &old) != 0 ||
        corefs_lookup(diff->new_tree, folders.new->node, name, &new) != 0)
        return false;
    found[0] = (struct kept_entry){name, old.node, old.type};
    found[1] = (struct kept_entry){name, new.node, new.type};
    return old.type == type && new.type == type;
}

/* A string table repeats decoded values, so it is compared only if none of those changed. */
static void compare_strings(struct tree_diff *diff, struct entry_pair containers)
{
    struct kept_entry strings[2];
    if (!find_in_both(diff, containers, "strings", COREFS_FOLDER, strings))
        return;
    size_t mark = path_push(&diff->path, "strings");
    diff->is_in_strings = true;
    compare_listings(diff, (struct entry_pair){&strings[0], &strings[1]});
    diff->is_in_strings = false;
    buffer_rewind(&diff->path, mark);
}

/* The order of its objects, and whatever else no view shows, is a change of the container. */
static void compare_objects(struct tree_diff *diff, struct entry_pair containers)
{
    size_t count = diff->changes.count;
    size_t explained = count - diff->opaque_count;
    compare_listings(diff, containers);
    if (diff->changes.count - diff->opaque_count == explained)
        compare_strings(diff, containers);
    struct kept_entry raw[2];
    if (diff->changes.count == count && diff->changes.scope.is_picked &&
        !containers.new->origin.suffix &&find_in_both(diff, containers, ".raw", COREFS_FILE, raw))
        file_diff_bytes(diff, (struct entry_pair){&raw[0], &raw[1]});
}

/* If what they share cannot be found, all is compared, which reports the error. */
static void compare_merged(struct tree_diff *diff, struct entry_pair folders)
{
    struct corefs_shared *outer = diff->shared;
    corefs_shared_find(diff->old_tree, folders.old->node, diff->new_tree, folders.new->node,
                       &diff->shared);
    compare_listings(diff, folders);
    corefs_shared_free(diff->shared);
    diff->shared = outer;
}

static void compare_folders(struct tree_diff *diff, struct entry_pair folders)
{
    if (is_merged(folders.old) && is_merged(folders.new))
        compare_merged(diff, folders);
    else if (holds_objects(folders.new))
        compare_objects(diff, folders);
    else
        compare_listings(diff, folders);
}

static void compare_pair(struct tree_diff *diff, struct entry_pair pair, struct findings *findings)
{
    size_t count = diff->changes.count;
    if (!pair.old || !pair.new || pair.old->type != pair.new->type) {
        if (pair.old)
            report_unpaired(diff, pair.old, false);
        if (pair.new)
            report_unpaired(diff, pair.new, true);
    } else if (pair.new->type == COREFS_FOLDER) {
        compare_folders(diff, pair);
        findings->has_changed_values |= diff->changes.count > count;
    } else {
        file_diff(diff, pair, findings);
    }
}

static bool repeats_another_view(const struct tree_diff *diff, const struct kept_entry *entry)
{
    return entry->view == COREFS_VIEW_TEXT &&
           !(diff->is_in_strings && text_ends_with_nocase(entry->name, ".json"));
}

/* Makes it the current entry, and returns the size to rewind the path to. */
static size_t enter(struct tree_diff *diff, const struct kept_entry *entry,
                    const struct findings *findings)
{
    size_t mark = path_push(&diff->path, entry->name);
    if (findings->is_stored)
        diff->changes.scope.file_length =
            diff->path.size - strlen(entry->name) + entry_stem(entry).size;
    return mark;
}

static bool is_known_equal(const struct kept_entry *entry, const struct findings *findings)
{
    return findings->is_stored_equal && entry_is_stored(entry) &&
           !(findings->has_new_references && entry->origin.role == COREFS_ROLE_DOCUMENT);
}

static void compare_entry(struct tree_diff *diff, struct entry_pair pair, struct findings *findings)
{
    const struct kept_entry *entry = pair.new ? pair.new : pair.old;
    if (!entry || repeats_another_view(diff, entry) || is_known_equal(entry, findings))
        return;
    size_t mark = enter(diff, entry, findings);
    compare_pair(diff, pair, findings);
    buffer_rewind(&diff->path, mark);
}

/* An unreadable file counts as different. The comparison that follows reports the error. */
static bool have_equal_stored_bytes(const struct tree_diff *diff, struct entry_pair pair)
{
    bool are_equal = false;
    return entry_is_stored(pair.old) && entry_is_stored(pair.new) &&
           corefs_compare_stored(diff->old_tree, pair.old->node, diff->new_tree, pair.new->node,
                                 &are_equal) == 0 &&
           are_equal;
}

/* Each view is compared with the one of the same suffix. */
static void compare_views(struct tree_diff *diff, struct item old, struct item new,
                          struct findings *findings)
{
    /* Backwards, because views are listed after the bytes that they explain. */
    for (size_t i = new.count; i-- > 0;) {
        const struct kept_entry *entry = &new.entries[i];
        compare_entry(diff, (struct entry_pair){item_find(old, entry->origin.suffix), entry},
                      findings);
    }
    for (size_t i = 0; i < old.count && !diff->is_mod; i++) {
        if (!item_find(new, old.entries[i].origin.suffix))
            compare_entry(diff, (struct entry_pair){.old = &old.entries[i]}, findings);
    }
}

/* One line stands for all its views, so a glob that picks any of them picks that line. */
static void report_unpaired_item(struct tree_diff *diff, struct item item, bool is_new,
                                 struct findings *findings)
{
    const struct kept_entry *subject = item_main_entry(item);
    if (!is_plain_folder(subject))
        diff->changes.scope.is_picked |= is_any_picked(diff, item, false);
    for (const struct kept_entry *entry = item.entries; entry < item.entries + item.count;
         entry++) {
        if (entry == subject || (entry->type == COREFS_FOLDER && !diff->changes.scope.is_picked))
            compare_entry(diff, (struct entry_pair){is_new ? NULL : entry, is_new ? entry : NULL},
                          findings);
    }
}

static void compare_subjects(struct tree_diff *diff, struct item old, struct item new,
                             struct findings *findings)
{
    struct entry_pair subjects = {item_main_entry(old), item_main_entry(new)};
    if (!subjects.old || !subjects.new) {
        report_unpaired_item(diff, subjects.new ? new : old, subjects.new != NULL, findings);
    } else if (subjects.old->type != subjects.new->type || is_plain_folder(subjects.new)) {
        /* The view beside a plain folder only lists what is in it. */
        compare_entry(diff, subjects, findings);
    } else {
        findings->is_stored_equal = have_equal_stored_bytes(diff, subjects);
        findings->has_json_view = item_find(new, ".json") != NULL;
        findings->has_new_references = findings->is_stored_equal && findings->has_json_view &&
                                       references_differ(diff, subjects.old->node, subjects.new);
        compare_views(diff, old, new, findings);
    }
}

/* No value holds the title in a loose resource's name. */
static void report_new_name(struct tree_diff *diff, struct entry_pair files,
                            const struct findings *findings)
{
    SCOPED(buffer_free) struct buffer old = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer new = buffer_empty(SIZE_MAX);
    json_quote(&old, bytes_of_string(files.old->name));
    json_quote(&new, bytes_of_string(files.new->name));
    need_memory(!old.failed && !new.failed);
    size_t mark = enter(diff, files.new, findings);
    changes_add(&diff->changes, &(struct change){.path = tree_diff_path(diff),
                                                 .what = "value",
                                                 .field = "$name",
                                                 .old = buffer_bytes(&old),
                                                 .new = buffer_bytes(&new)});
    buffer_rewind(&diff->path, mark);
}

static void compare_items(struct tree_diff *diff, struct item old, struct item new, bool is_renamed)
{
    bool is_new = new.count > 0;
    const struct kept_entry *subject = item_main_entry(is_new ? new : old);
    bool is_old_picked = is_any_picked(diff, old, true);
    if (!subject || !(is_any_picked(diff, new, true) || is_old_picked))
        return;
    struct changes_scope *scope = &diff->changes.scope;
    const struct changes_scope outer = *scope;
    SCOPED(title_free)
    struct title title = {is_new ? diff->new_tree : diff->old_tree, subject,
                          is_new ? diff->new_listing : diff->old_listing, outer.title};
    struct findings findings = {.is_stored = entry_is_stored(subject)};
    scope->title = &title;
    if (findings.is_stored)
        scope->file_title = &title;
    scope->is_picked = is_picked(diff, subject, false) ||
                       (old.count > 0 && is_picked(diff, item_main_entry(old), false));
    if (is_renamed)
        report_new_name(diff, (struct entry_pair){item_main_entry(old), subject}, &findings);
    compare_subjects(diff, old, new, &findings);
    *scope = outer;
}

void tree_diff_items(struct tree_diff *diff, struct item old, struct item new)
{
    compare_items(diff, old, new, false);
}

static bool is_renamed_file(struct item old, struct item new)
{
    return old.count > 0 && entry_is_stored(new.entries) &&
           !(new.entries->origin.flags &COREFS_HAS_ID) &&
           !bytes_equal(item_stem(old), item_stem(new));
}

/* The order shows in the JSON beside the group. */
static void report_new_order(struct tree_diff *diff)
{
    size_t mark = diff->path.size;
    buffer_append_string(&diff->path, ".json");
    changes_add(
        &diff->changes,
        &(struct change){.path = tree_diff_path(diff), .what = "changed", .field = "objects"});
    buffer_rewind(&diff->path, mark);
}

static void compare_paired(struct tree_diff *diff, struct folder_listing *old,
                           struct folder_listing *new)
{
    SCOPED(item_pairs_free) struct item_pairs pairs = item_pairs_find(old, new);
    for (size_t i = 0; i < new->count; i++) {
        size_t number = pairs.of_new[i];
        struct item partner = number != NO_PARTNER ? old->items[number] : (struct item){0};
        compare_items(diff, partner, new->items[i], is_renamed_file(partner, new->items[i]));
    }
    for (size_t i = 0; i < old->count; i++) {
        if (pairs.of_old[i] == NO_PARTNER)
            tree_diff_items(diff, old->items[i], (struct item){0});
    }
    if (pairs.are_reordered)
        report_new_order(diff);
}

static void compare_listings(struct tree_diff *diff, struct entry_pair folders)
{
    struct folder_listing *old_parent = diff->old_listing;
    struct folder_listing *new_parent = diff->new_listing;
    SCOPED(listing_free) struct folder_listing old = {diff->old_tree, folders.old, old_parent};
    SCOPED(listing_free) struct folder_listing new = {diff->new_tree, folders.new, new_parent};
    if (!succeeded(listing_read(&old, diff->shared), tree_diff_path(diff)) ||
        !succeeded(listing_read(&new, diff->shared), tree_diff_path(diff)))
        return;
    diff->old_listing = &old;
    diff->new_listing = &new;
    compare_paired(diff, &old, &new);
    diff->old_listing = old_parent;
    diff->new_listing = new_parent;
}

void tree_diff_folders(struct tree_diff *diff, corefs_node old, corefs_node new)
{
    compare_listings(diff, (struct entry_pair){&(struct kept_entry){"", old, COREFS_FOLDER},
                                               &(struct kept_entry){"", new, COREFS_FOLDER}});
}

struct tree_diff tree_diff_of(struct corefs *old, struct corefs *new, bool is_mod)
{
    return (struct tree_diff){
        .old_tree = old,
        .new_tree = new,
        .is_mod = is_mod,
        .path = buffer_empty(SIZE_MAX),
        .old_content = buffer_empty(SIZE_MAX),
        .new_content = buffer_empty(SIZE_MAX),
    };
}

void tree_diff_free(struct tree_diff *diff)
{
    buffer_free(&diff->path);
    buffer_free(&diff->old_content);
    buffer_free(&diff->new_content);
}
