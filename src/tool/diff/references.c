#include "tool/diff/references.h"

#include "tool/diff/listing.h"

static bool append_id(void *ids, const struct corefs_reference *reference)
{
    if (!reference->is_self)
        buffer_append_string(ids, reference->id);
    return true;
}

/* A damaged .meta is reported where it is compared itself. */
static bool list_ids(struct corefs *tree, corefs_node node, struct buffer *ids)
{
    int result = corefs_references(tree, node, append_id, ids);
    need_memory(!ids->failed);
    return result == 0 && ids->size > 0;
}

bool references_differ(const struct tree_diff *diff, corefs_node old, const struct kept_entry *new)
{
    SCOPED(buffer_free) struct buffer before = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer now = buffer_empty(SIZE_MAX);
    return new->type == COREFS_FILE &&entry_resource_name(new).size > 0 &&
           list_ids(diff->old_tree, old, &before) && list_ids(diff->new_tree, new->node, &now) &&
           !bytes_equal(buffer_bytes(&before), buffer_bytes(&now));
}
