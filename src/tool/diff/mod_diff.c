#include "tool/diff/mod_diff.h"

#include "base/memory.h"
#include "tool/diff/overlaps.h"
#include "tool/diff/references.h"
#include "tool/diff/value_diff.h"
#include "tool/output.h"
#include "tool/tree_files.h"
#include "tree/api/compare.h"
#include "tree/mods/game_path.h"

static void print_faults(const struct mod_diff *request, const struct mod_list *list)
{
    for (size_t i = 0; i < list->fault_count && !request->is_quiet; i++) {
        char text[ERROR_TEXT_SIZE];
        warn_user("%s: %s", request->mod_name, error_describe(&list->faults[i].error, text));
    }
}

static void set_folder(struct tree_diff *diff, const char *path)
{
    size_t length = game_path_head_length(path, 1);
    buffer_rewind(&diff->path, 0);
    buffer_append(&diff->path, path, length - (length > 0));
}

static bool begin_file(const struct mod_diff *request, const struct mod_file *file,
                       const struct original *original, struct item item)
{
    size_t folder_length = request->diff->path.size;
    struct compared_file compared = {file, original,
                                     folder_length + (folder_length > 0) + item_stem(item).size};
    return !request->begin_file || request->begin_file(request->argument, &compared);
}

/* It is told at the path that the file has in the game's package. */
static void report_deletion(const struct mod_diff *request, const struct mod_file *file,
                            const struct original *original)
{
    struct tree_diff *diff = request->diff;
    SCOPED(entries_free) struct entries old = {0};
    if (!succeeded(entries_read_item(&old, diff->old_tree, original->node), original->path))
        return;
    set_folder(diff, file->path);
    size_t start = game_path_head_length(original->path, 2);
    size_t end = game_path_head_length(original->path, 1);
    if (end > start)
        buffer_printf(&diff->path, "/%.*s", (int)(end - start - 1), original->path + start);
    if (begin_file(request, file, original, entries_item(&old, 0)))
        tree_diff_items(diff, entries_item(&old, 0), (struct item){0});
}

static bool append_reference(void *list, const struct corefs_reference *reference)
{
    if (!reference->is_self)
        json_string(list, reference->id);
    return true;
}

static bool write_references(struct corefs *tree, corefs_node node, const char *path,
                             struct buffer *out)
{
    buffer_rewind(out, 0);
    struct json json = json_writer(out);
    json_begin_object(&json);
    json_put_array(&json, "hash_reference_data");
    int result = corefs_references(tree, node, append_reference, &json);
    json_end_array(&json);
    json_end_object(&json);
    need_memory(json_ok(&json));
    return succeeded(result, path);
}

/* A loose .meta has its resource's references, which the game keeps in the package's tables. */
static void compare_references(struct tree_diff *diff, const struct mod_file *resource,
                               const struct mod_file *meta, const struct original *original)
{
    if (write_references(diff->old_tree, original->node, original->path, &diff->old_content) &&
        write_references(diff->new_tree, resource->node, meta->path, &diff->new_content))
        value_diff(&diff->changes, meta->path, buffer_bytes(&diff->old_content),
                   buffer_bytes(&diff->new_content), 0);
}

static void check_archive(struct corefs *tree, const struct mod_file *file)
{
    struct corefs_stat faults;
    if (file->reader && file->reader->is_archive &&
        corefs_lookup(tree, file->node, "ERROR.txt", &faults) == 0)
        complain("%s: the mod is damaged, so some of it may be left out", file->path);
}

static void compare_file(const struct mod_diff *request, const struct mod_file *file,
                         const struct original *original)
{
    struct tree_diff *diff = request->diff;
    SCOPED(entries_free) struct entries old = {0};
    SCOPED(entries_free) struct entries new = {0};
    bool has_original = original->node != 0 && !original->is_companion;
    if (!succeeded(entries_read_item(&new, diff->new_tree, file->node), file->path) ||
        new.count == 0)
        return;
    set_folder(diff, file->path);
    if (!begin_file(request, file, original, entries_item(&new, 0)))
        return;
    bool are_equal = false;
    if (has_original)
        corefs_compare_stored(diff->old_tree, original->node, diff->new_tree, file->node,
                              &are_equal);
    /* A package's member also has views that are not made from its bytes. */
    if (are_equal && !(mod_file_is_member(file) && new.all->type == COREFS_FILE) &&
        !references_differ(diff, original->node, new.all))
        return;
    if (has_original &&
        !succeeded(entries_read_item(&old, diff->old_tree, original->node), original->path))
        return;
    tree_diff_items(diff, entries_item(&old, 0), entries_item(&new, 0));
    check_archive(diff->new_tree, file);
}

static void compare_files(const struct mod_diff *request, const struct mod_list *list,
                          const struct original *originals)
{
    const struct mod_file *resource = NULL; /* until its companion has been compared */
    corefs_node last_original = 0;
    for (size_t i = 0; i < list->count; i++) {
        const struct mod_file *file = &list->files[i];
        const struct original *original = &originals[i];
        if (file->is_opened || file->is_duplicate || (file->is_alternative && request->begin_file))
            continue;
        if (file->is_deletion) {
            if (original->node != 0)
                report_deletion(request, file, original);
        } else if (original->is_companion && original->node == last_original) {
            if (resource)
                compare_references(request->diff, resource, file, original);
            resource = NULL;
        } else {
            for (const struct original *each = original; each; each = each->next)
                compare_file(request, file, each);
            if (original->node != 0 && !original->is_companion) {
                resource = file;
                last_original = original->node;
            }
        }
    }
}

/* Sets `walk_fault_count` to that of the faults that reading the mod gave. */
static bool read_mod(const struct mod_diff *request, const struct mod_list *earlier,
                     struct mod_list *list, size_t *walk_fault_count)
{
    const struct tree_diff *diff = request->diff;
    int result = compare_list_mod(diff->new_tree, request->inner, earlier, list);
    *walk_fault_count = list->fault_count;
    if (result == 0)
        result = compare_place_mod(diff->old_tree, diff->new_tree, list);
    return succeeded(result, request->mod_name);
}

static bool has_archive_to_open(const struct mod_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->files[i].goes_by_members && !list->files[i].is_opened)
            return true;
    }
    return false;
}

static bool has_alternative(const struct mod_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->files[i].is_alternative)
            return true;
    }
    return false;
}

void mod_diff(const struct mod_diff *request)
{
    SCOPED(mod_list_free) struct mod_list first = {0};
    SCOPED(mod_list_free) struct mod_list second = {0};
    struct mod_list *list = &first;
    size_t walk_fault_count;
    if (!read_mod(request, NULL, list, &walk_fault_count))
        return;
    /* In a game that is packed in a zip, no original has been found yet. */
    if (request->game_top == COREFS_ROOT && has_archive_to_open(list) &&
        !read_mod(request, &first, list = &second, &walk_fault_count))
        return;
    SCOPED_FREE struct original *originals =
        originals_find(request->diff->old_tree, request->game_top, list, request->wants_all);
    overlaps_mark(list, originals);

    print_faults(request, list);
    if (walk_fault_count > 0 && !request->is_quiet)
        complain("%s: the mod is damaged or cannot be read, so some of it may be left out",
                 request->mod_name);
    if (request->begin_file && has_alternative(list) && !request->is_quiet)
        complain("%s: its alternatives are left out", request->mod_name);
    compare_files(request, list, originals);
}
