/*
 * For a document's view that searches the tree in an order of its own. As with context_open, each
 * request is recorded, letter case is ignored and `..` finds nothing.
 */
#ifndef FORMAT_RELATED_H
#define FORMAT_RELATED_H

#include "format/context.h"

/* A file, folder or container. One has the same number each time, and 0 is none. */
typedef uint64_t related_node;

/* The document itself. */
related_node related_self(const struct context *context);
/* The root of base=. */
related_node related_base(const struct context *context);

/* The folder or container that holds `node`. None for a root. */
related_node related_parent(const struct context *context, related_node node, struct error *error);

/* What is at `path` within `folder`, which may be none. A container opens whatever depth= says. */
related_node related_find(const struct context *context, related_node folder, const char *path,
                          struct error *error);

/* Appends its path from the root of the source or of base=, without a wrapper's suffix. */
void related_append_path(const struct context *context, related_node node, struct buffer *path,
                         struct error *error);

/* Its content. NULL with no error for a folder that is no file. */
struct stream *related_open(const struct context *context, related_node node, struct error *error);

#endif
