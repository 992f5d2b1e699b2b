/* The public calls that tell what a node was made from. */
#include "corefs/inspect.h"

#include <errno.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "tree/api/list.h"
#include "tree/api/stat.h"
#include "tree/identify.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/member.h"

#define COMPARISON_STEP (64 * KIB)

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

void corefs_entry_origin(const struct corefs_entry *entry, struct corefs_origin *origin)
{
    const struct open_node *node = entry_node(entry);
    const struct reader *reader = reader_of(node);
    const struct directory *holder = node->row != ROOT_ROW ? node->directory : NULL;
    *origin = (struct corefs_origin){
        .format = reader ? reader->name : NULL,
        .container = holder ? holder->reader->name : NULL,
        .suffix = node->view ? node->view->suffix : NULL,
    };
    if (is_stored(node))
        origin->flags |= COREFS_STORED;
    if (reader && reader->is_archive && node->type == COREFS_FOLDER && !node->view)
        origin->flags |= COREFS_ARCHIVE;
    if (holder && holder->by_id_row != NO_ROW)
        origin->flags |= COREFS_HAS_ID;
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

static bool have_equal_bytes(struct stored_side *first, struct stored_side *second)
{
    uint8_t ours[COMPARISON_STEP];
    uint8_t theirs[COMPARISON_STEP];
    uint64_t size = first->stored->size;
    if (size != second->stored->size)
        return false;
    for (uint64_t offset = 0; offset < size; offset += COMPARISON_STEP) {
        size_t step = (size_t)MIN(size - offset, COMPARISON_STEP);
        if (!stream_read(first->stored, offset, ours, step, &first->error) ||
            !stream_read(second->stored, offset, theirs, step, &second->error) ||
            memcmp(ours, theirs, step) != 0)
            return false;
    }
    return true;
}

int corefs_compare_stored(struct corefs *tree, corefs_node node, struct corefs *other_tree,
                          corefs_node other_node, bool *are_equal)
{
    struct stored_side first = {0};
    struct stored_side second = {0};
    *are_equal = open_side(&first, tree, node) && open_side(&second, other_tree, other_node) &&
                 have_equal_bytes(&first, &second);
    int result = close_side(&first);
    int other_result = close_side(&second);
    return result != 0 ? result : other_result;
}
