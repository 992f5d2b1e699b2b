/* The bytes of any file of the tree, and its exact size. */
#ifndef TREE_NODES_CONTENT_H
#define TREE_NODES_CONTENT_H

#include "tree/nodes/open_node.h"
#include "tree/size_memo.h"

/* A range of a stream, or memory. Valid while its place is, and until content_close. */
struct content {
    struct stream *stream;
    const uint8_t *memory;
    struct range range;
    struct cache_entry *pin;
};

/* For a container, this is its unwrapped bytes. Close it also on failure. */
bool content_open(const struct open_node *node, struct content *content, struct error *error);
void content_close(struct content *content);
/* Takes it out of the cache, unless it is open. */
void content_discard(const struct open_node *node);

/* The content as a stream of the caller's own. */
struct stream *content_stream(const struct open_node *node, struct error *error);

/* Calls the `open` of the place's view. NULL with no error if the subject has no such view. */
struct stream *content_open_view(const struct open_node *node, struct error *error);

/* Makes the view if it must, once. SIZE_ABSENT if the subject turns out not to have it. */
bool content_size(const struct open_node *node, uint64_t *size, struct error *error);

/* The same question, without rendering anything. */
bool content_exists(const struct open_node *node, bool *exists, struct error *error);

#endif
