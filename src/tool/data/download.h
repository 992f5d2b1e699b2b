/* One transfer, through libcurl. Nothing else in corefs uses the network. */
#ifndef TOOL_DATA_DOWNLOAD_H
#define TOOL_DATA_DOWNLOAD_H

#include "base/buffer.h"

/* Initialises `content`; free it also on failure. `name` is for the progress bar. */
bool download_to_buffer(const char *url, const char *name, size_t max_size, struct buffer *content,
                        struct error *error);

#endif
