/* format/related.h, whose numbers are node ids. Its search is in find_related.c. */
#include "format/related.h"

#include "tree/nodes/content.h"
#include "tree/nodes/context.h"
#include "tree/state.h"

related_node related_self(const struct context *context)
{
    return node_id_make(context->node->range->id, context->node->row, SLOT_MAIN);
}

related_node related_base(const struct context *context)
{
    const struct source *base = context->node->tree->base;
    return base ? node_id_make(base->range.id, ROOT_ROW, SLOT_MAIN) : 0;
}

related_node related_parent(const struct context *context, related_node node, struct error *error)
{
    SCOPED(node_close) struct open_node opened;
    if (!node_open(context->node->tree, node, &opened, error))
        return 0;
    return node_parent(&opened) == node ? 0 : node_parent(&opened);
}

void related_append_path(const struct context *context, related_node node, struct buffer *path,
                         struct error *error)
{
    SCOPED(node_close) struct open_node opened;
    if (!node_open(context->node->tree, node, &opened, error))
        return;
    node_append_path(&opened, path);
    const struct source *source = node_source(&opened);
    char stem[NAME_SIZE];
    if (source && !opened.view && !path->failed)
        path->size -= strlen(source->name) - strlen(node_stem(&opened, stem));
}

struct stream *related_open(const struct context *context, related_node node, struct error *error)
{
    SCOPED(node_close) struct open_node opened;
    bool is_file = node_open(context->node->tree, node, &opened, error) &&
                   (opened.view || node_is_member(&opened));
    return is_file ? content_stream(&opened, error) : NULL;
}
