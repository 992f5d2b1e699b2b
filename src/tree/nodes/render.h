/* Calling a reader for a view. */
#ifndef TREE_NODES_RENDER_H
#define TREE_NODES_RENDER_H

#include "stream/cache.h"
#include "tree/nodes/content.h"
#include "tree/nodes/context.h"

/* The subject of one call, and what keeps it alive. It must not be moved. */
struct view_call {
    struct subject subject;
    struct context context;
    struct content document;
    char name[NAME_SIZE];
};

/* For any view. Call view_call_end also on failure. */
bool view_call_begin(struct view_call *call, const struct open_node *node, struct error *error);
/* For a view of a container's entry. It cannot fail, and needs no view_call_end. */
void view_call_begin_entry(struct view_call *call, const struct open_node *node);
void view_call_end(struct view_call *call);

/* Asks the view's `exists`, if it has one. */
enum presence view_presence(const struct open_node *node);

enum {
    RENDER_STORAGE_SIZE = 32 * 1024, /* on the stack; most views need no more */
};

static inline bool node_is_rendered(const struct open_node *node)
{
    return node->view && !node->view->open && !node->view->range;
}

/* Writes a JSON or text view or, on failure, its error. `status` may be NULL. */
bool render_into(const struct open_node *node, struct buffer *out, struct view_status *status,
                 struct error *error);

/* A cache_fill for a node's JSON or text view. A format error becomes the view's text. */
bool render_view(void *node, struct cache_item *item, struct error *error);

#endif
