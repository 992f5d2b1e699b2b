/* Paths and files of a tree. A path has no leading slash, and that of the root is empty. */
#ifndef TOOL_TREE_FILES_H
#define TOOL_TREE_FILES_H

#include "base/bounds.h"
#include "base/buffer.h"
#include "corefs/corefs.h"

#define READ_STEP MIB

/* Adds a name to a path, and returns the size to rewind to. */
size_t path_push(struct buffer *path, const char *name);
/* Whether the last names of `path` are those of `end`, in any ASCII letter case. */
bool path_ends_with(struct bytes path, struct bytes end);

/* Hands all of a file to `consume`, a step at a time. Returns 0 or a negated errno. */
int file_stream(struct corefs *tree, corefs_node file, corefs_consumer *consume, void *argument);
/* A corefs_consumer for a struct buffer. */
void append_pieces(void *content, const struct iovec *pieces, int count);
/* Puts all of a file in `content`, in place of what was there. */
int file_load(struct corefs *tree, corefs_node file, struct buffer *content);

#endif
