/* One transfer, through libcurl. Nothing else in corefs uses the network. */
#ifndef TOOL_DATA_DOWNLOAD_H
#define TOOL_DATA_DOWNLOAD_H

#include "base/buffer.h"

/* Sets up `content`; free it also on failure. The progress line on a terminal shows `name`.
 */
bool download_to_file(const char *url, const char *name, size_t max_size, struct buffer *content,
                      struct error *error);

#endif
