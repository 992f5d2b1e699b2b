/* The bytes of any file of the tree, and its exact size. */
#ifndef TREE_NODES_CONTENT_H
#define TREE_NODES_CONTENT_H

#include "tree/nodes/open_node.h"
#include "tree/size_memo.h"

/* A range of a stream, or memory. Valid while its node is open, and until content_close. */
struct content {
    struct stream *stream;
    const uint8_t *memory;
    struct range range;
    struct cache_entry *pin;
};

/* For a container, this is its unwrapped bytes. Close it also on failure. */
bool content_open(const struct open_node *node, struct content *content, struct error *error);
void content_close(struct content *content);
/* Evicts the content from the cache, unless it is in use. */
void content_discard(const struct open_node *node);

/* The content as a stream, which the caller releases. */
struct stream *content_stream(const struct open_node *node, struct error *error);

/* Calls the `open` of the node's view. NULL with no error if the subject has no such view. */
struct stream *content_open_view(const struct open_node *node, struct error *error);

/* May have to make the view, once. SIZE_ABSENT if the subject has no such view. */
bool content_size(const struct open_node *node, uint64_t *size, struct error *error);

/* Whether the subject has the view. False also after an error. Renders nothing. */
bool content_exists(const struct open_node *node, struct error *error);

#endif
