/* context_link of format/context.h. */
#include "format/context.h"
#include "tree/nodes/context.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/find_related.h"

struct link_request {
    const struct context *context;
    const char *id;
    struct buffer *link;
};

static bool is_in_tree(const struct open_node *node)
{
    const struct node_range *range = node->range;
    while (range->parent)
        range = range->parent;
    return range->id == ROOT_RANGE;
}

/* Views go by the name without a wrapper's suffix. */
static void append_stem_path(const struct open_node *node, struct buffer *path)
{
    static const struct view stem = {""};
    struct open_node view = *node;
    view.view = &stem;
    node_append_path(&view, path);
}

static bool append_link(const struct link_request *request, const struct open_node *target)
{
    SCOPED(buffer_free) struct buffer own = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer other = buffer_empty(SIZE_MAX);
    append_stem_path(request->context->node, &own);
    append_stem_path(target, &other);
    const char *from = buffer_string(&own);
    const char *to = buffer_string(&other);
    size_t shared = 0;
    for (size_t i = 0; from[i] != '\0' && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++)
        buffer_append_string(request->link, "../");
    buffer_append_string(request->link, to + shared);
    return !own.failed && !other.failed;
}

static bool link_to_entry(const struct link_request *request, const struct open_node *inside)
{
    const struct directory *directory = inside->directory;
    size_t length;
    row_id row = directory->reader && directory->reader->find_id
                     ? directory->reader->find_id(directory->state, request->id, &length)
                     : NO_ROW;
    if (row == NO_ROW)
        return false;
    struct open_node entry = node_of_row(inside, row);
    return append_link(request, &entry);
}

static void *link_to_found(const struct open_node *found, void *argument, struct error *error)
{
    const struct link_request *request = argument;
    SCOPED(node_close) struct open_node inside = {0};
    if (!is_in_tree(found))
        return NULL;
    bool is_linked = request->id
                         ? found->type == COREFS_FOLDER && node_enter(found, &inside, error) &&
                               link_to_entry(request, &inside)
                         : append_link(request, found);
    return is_linked ? argument : NULL;
}

bool context_link(struct context *context, const char *path, const char *id, struct buffer *link,
                  struct error *error)
{
    struct link_request request = {context, id, link};
    if (!path)
        return link_to_entry(&request, context->node);
    return find_related(context, FIND_FROM_ROOT, path, link_to_found, &request, error) != NULL;
}
