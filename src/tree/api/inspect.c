/* The public calls that tell what a node was made from. */
#include "corefs/inspect.h"

#include <errno.h>
#include <limits.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/compare.h"
#include "tree/api/list.h"
#include "tree/api/stat.h"
#include "tree/identify.h"
#include "tree/log.h"
#include "tree/nodes/content.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/member.h"
#include "tree/nodes/render.h"

static bool is_stored(const struct open_node *node)
{
    return node_is_member(node) && node->slot < SLOT_ENTRY_VIEWS && !node->is_link;
}

static const struct reader *reader_of(const struct open_node *node)
{
    if (node->range->kind == RANGE_MERGED && node->row == ROOT_ROW)
        return reader_of_format(node_source(node)->format_id);
    return is_stored(node) ? node->reader : NULL;
}

static enum corefs_role role_of(const struct open_node *node)
{
    static const enum corefs_role roles[] = {
        [VIEW_OF_SUBJECT] = COREFS_ROLE_NONE,
        [VIEW_IS_OBJECT] = COREFS_ROLE_OBJECT,
        [VIEW_IS_FAULTS] = COREFS_ROLE_FAULTS,
        [VIEW_IS_UNSPLIT] = COREFS_ROLE_UNSPLIT,
    };
    if (!node->view)
        return COREFS_ROLE_NONE;
    return node->slot == SLOT_DOCUMENT_VIEWS && node->view->listing == LIST_JSON
               ? COREFS_ROLE_DOCUMENT
               : roles[node->view->role];
}

void corefs_entry_origin(const struct corefs_entry *entry, struct corefs_origin *origin)
{
    const struct open_node *node = entry_node(entry);
    const struct reader *reader = reader_of(node);
    const struct directory *directory = node->row != ROOT_ROW ? node->directory : NULL;
    *origin = (struct corefs_origin){
        .format = reader ? reader->name : NULL,
        .container = directory ? directory->reader->name : NULL,
        .suffix = node->view ? node->view->suffix : NULL,
        .role = role_of(node),
    };
    if (is_stored(node))
        origin->flags |= COREFS_STORED;
    if (reader && reader->is_archive && node->type == COREFS_FOLDER)
        origin->flags |= COREFS_ARCHIVE;
    if (reader && reader->is_fully_decoded)
        origin->flags |= COREFS_FULLY_DECODED;
    if (directory && directory->by_id_row != NO_ROW)
        origin->flags |= COREFS_HAS_ID;
}

static void report_faults(const struct open_node *node, const struct error *faults, size_t count,
                          corefs_fault_handler *handle, void *argument)
{
    char storage[PATH_MAX];
    struct buffer path = buffer_over(storage, sizeof storage, sizeof storage);
    node_append_path(node, &path);
    for (size_t i = 0; i < count; i++)
        log_call_handler(buffer_string(&path), &faults[i], handle, argument);
}

int entry_render(const struct corefs_entry *entry, struct buffer *out, enum corefs_status *status,
                 corefs_fault_handler *handle, void *argument)
{
    const struct open_node *node = entry_node(entry);
    if (entry->error != 0 || !node_is_rendered(node))
        return entry->error != 0 ? entry->error : -EINVAL;
    struct view_status shown = {0};
    struct error error = {0};
    int outer = transient_watch();
    bool is_written = render_into(node, out, &shown, &error);
    if (transient_seen(outer, &error))
        return node_result(node, &error);
    *status = shown.is_undecoded ? COREFS_UNDECODED : COREFS_DECODED;
    if (!is_written) {
        *status = COREFS_FAILED;
        shown.fault = error;
    }
    if (node->view->role == VIEW_IS_FAULTS)
        report_faults(node, node->directory->catalog.faults, node->directory->catalog.fault_count,
                      handle, argument);
    else if (shown.fault.code != 0)
        report_faults(node, &shown.fault, 1, handle, argument);
    return 0;
}

int corefs_entry_check(const struct corefs_entry *entry, enum corefs_status *status,
                       corefs_fault_handler *handle, void *argument)
{
    char storage[RENDER_STORAGE_SIZE];
    SCOPED(buffer_free) struct buffer out = buffer_over(storage, sizeof storage, MAX_VIEW_SIZE);
    return entry_render(entry, &out, status, handle, argument);
}

static bool resembles(const struct open_node *folder, struct error *error)
{
    SCOPED_STREAM struct stream *content = content_open_view(folder, error);
    return content && identify_probe(content, folder->view->folder->resembles, error);
}

int corefs_entry_guess_folder(const struct corefs_entry *entry, corefs_node *folder,
                              const char **suffix)
{
    struct open_node node = *entry_node(entry);
    struct error error = {0};
    if (entry->error != 0 || node.view)
        return entry->error != 0 ? entry->error : -ENOENT;
    for (unsigned slot = SLOT_ENTRY_VIEWS; slot < SLOT_COUNT && node_select(&node, slot); slot++) {
        const struct view *view = node.view;
        if (view->listing == LIST_NEVER && view->folder && view->folder->resembles &&
            resembles(&node, &error)) {
            *folder = node_id(&node);
            *suffix = view->suffix;
            return 0;
        }
    }
    int result = node_result(entry_node(entry), &error);
    return result == 0 || is_format_error(&error) ? -ENOENT : result;
}

struct stored_side {
    struct open_node node;
    struct stream *stored;
    struct error error;
};

static bool open_side(struct stored_side *side, struct corefs *tree, corefs_node id)
{
    if (!node_open(tree, id, &side->node, &side->error))
        return false;
    if (!is_stored(&side->node))
        return transient_error(&side->error, EINVAL, "it is not a stored file");
    side->stored = member_open_stored(&side->node, &side->error);
    return side->stored != NULL;
}

static int close_side(struct stored_side *side)
{
    int result = side->error.code == EINVAL ? -EINVAL : node_result(&side->node, &side->error);
    stream_release(side->stored);
    node_close(&side->node);
    return result;
}

int corefs_compare_stored(struct corefs *tree, corefs_node node, struct corefs *other_tree,
                          corefs_node other_node, bool *are_equal)
{
    struct stored_side first = {0};
    struct stored_side second = {0};
    *are_equal = open_side(&first, tree, node) && open_side(&second, other_tree, other_node) &&
                 streams_are_equal(first.stored, &first.error, second.stored, &second.error);
    int result = close_side(&first);
    int other_result = close_side(&second);
    return result != 0 ? result : other_result;
}
