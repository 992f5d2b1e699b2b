/* Reading a file of game knowledge: through gzip, and text as UTF-8 however it was saved. */
#ifndef TREE_DATA_LOAD_H
#define TREE_DATA_LOAD_H

#include "format/context.h"

/* Each sets up `content`, which has a NUL after it and must be freed also on failure. */
bool data_file_read_head(const char *path, bool is_text, struct buffer *content,
                         struct error *error);
bool data_file_read(const char *path, bool is_text, struct buffer *content, struct error *error);
bool data_file_from_stream(struct stream *stream, bool is_text, struct buffer *content,
                           struct error *error);

#endif
