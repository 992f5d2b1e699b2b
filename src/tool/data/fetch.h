/* Getting a published data file into a folder: whole and checked, or not at all. */
#ifndef TOOL_DATA_FETCH_H
#define TOOL_DATA_FETCH_H

#include "tree/data/published.h"

/* Appends its URL, which COREFS_DATA_MIRROR may replace. */
void fetch_append_url(const struct published_file *file, struct buffer *url);

/* Makes `folder` if need be, and replaces a file of that name. False after printing an error. */
bool fetch_file(const struct published_file *file, const char *folder);

#endif
