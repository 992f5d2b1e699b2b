/* context_link of format/context.h. */
#include "format/context.h"
#include "tree/nodes/content.h"
#include "tree/nodes/context.h"
#include "tree/nodes/directory.h"
#include "tree/nodes/find_related.h"
#include "tree/nodes/lookup.h"
#include "tree/nodes/titles.h"

struct link_request {
    const struct context *context;
    const char *id, *suffix;
    struct buffer *link;
};

static bool is_in_tree(const struct open_node *node)
{
    const struct node_range *range = node->range;
    while (range->parent)
        range = range->parent;
    return range->id == ROOT_RANGE;
}

/* The name that is listed is the one that `extract` writes. */
static void append_listed_path(const struct open_node *node, struct buffer *path)
{
    SCOPED(node_close) struct open_node parent = {0};
    SCOPED(node_close) struct open_node inside = {0};
    struct error ignored = {0};
    char titled[NAME_SIZE];
    node_append_path(node, path);
    const char *slash = strrchr(buffer_string(path), '/');
    if (slash && node_is_member(node) &&
        node_open(node->tree, node_parent(node), &parent, &ignored) &&
        node_enter(&parent, &inside, &ignored) && title_add(&inside, slash + 1, titled)) {
        path->size -= strlen(slash + 1);
        buffer_append_string(path, titled);
    }
}

static bool append_link(const struct link_request *request, const struct open_node *target)
{
    SCOPED(buffer_free) struct buffer own = buffer_empty(SIZE_MAX);
    SCOPED(buffer_free) struct buffer other = buffer_empty(SIZE_MAX);
    node_append_path(request->context->node, &own);
    append_listed_path(target, &other);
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

static bool link_to_child(const struct link_request *request, const struct open_node *folder,
                          const char *name, struct error *error)
{
    SCOPED(node_close) struct open_node inside = {0};
    struct open_node child;
    return folder->type == COREFS_FOLDER && node_enter(folder, &inside, error) &&
           lookup_child(&inside, &(struct lookup){bytes_of_string(name)}, &child, error) &&
           content_exists(&child, error) && append_link(request, &child);
}

static bool link_to_view(const struct link_request *request, struct open_node node,
                         struct error *error)
{
    struct bytes suffix = bytes_of(request->suffix, strcspn(request->suffix, "/"));
    const char *rest = request->suffix + suffix.size;
    node.is_link = false;
    if (!node_identify(&node, error))
        return false;
    for (unsigned slot = SLOT_DOCUMENT_VIEWS; slot < SLOT_COUNT; slot++) {
        if (node_select(&node, slot) && bytes_equal(bytes_of_string(node.view->suffix), suffix))
            return content_exists(&node, error) &&
                   (*rest ? link_to_child(request, &node, rest + 1, error)
                          : append_link(request, &node));
    }
    return false;
}

static bool link_to_entry(const struct link_request *request, const struct open_node *inside,
                          struct error *error)
{
    const struct directory *directory = inside->directory;
    size_t length;
    row_id row = directory->reader && directory->reader->find_id
                     ? directory->reader->find_id(directory->state, request->id, &length)
                     : NO_ROW;
    return row != NO_ROW && link_to_view(request, node_of_row(inside, row), error);
}

static void *link_to_found(const struct open_node *found, void *argument, struct error *error)
{
    const struct link_request *request = argument;
    SCOPED(node_close) struct open_node inside = {0};
    if (!is_in_tree(found))
        return NULL;
    bool is_linked = request->id
                         ? found->type == COREFS_FOLDER && node_enter(found, &inside, error) &&
                               link_to_entry(request, &inside, error)
                         : link_to_view(request, *found, error);
    return is_linked ? argument : NULL;
}

bool context_link(struct context *context, const char *path, const char *id, const char *suffix,
                  struct buffer *link, struct error *error)
{
    struct link_request request = {context, id, suffix, link};
    if (!path)
        return link_to_entry(&request, context->node, error);
    return find_related(context, FIND_FROM_ROOT, path, link_to_found, &request, error) != NULL;
}
