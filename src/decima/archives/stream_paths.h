/* Finds the paths in a core of Death Stranding without decoding it, so with no type database. */
#ifndef DECIMA_ARCHIVES_STREAM_PATHS_H
#define DECIMA_ARCHIVES_STREAM_PATHS_H

#include "stream/stream.h"

/*
 * Visits every string that looks like a data source's location; the visitor must check its hash.
 * Skips a file that is not a core or is larger than `*budget`, and otherwise subtracts its size.
 */
void stream_paths_visit(struct stream *file, uint64_t *budget,
                        void (*visit)(void *argument, struct bytes path), void *argument);

#endif
