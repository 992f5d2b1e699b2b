/* Finds the paths in a core of Death Stranding without decoding it, so with no type database. */
#ifndef DECIMA_ARCHIVES_STREAM_PATHS_H
#define DECIMA_ARCHIVES_STREAM_PATHS_H

#include "stream/stream.h"

/*
 * Visits whatever looks like the location of a data source. A visitor must check each against a
 * hash. Does nothing for a file that is no core, or larger than `*budget`, which it reduces.
 */
void stream_paths_visit(struct stream *file, uint64_t *budget,
                        void (*visit)(void *argument, struct bytes path), void *argument);

#endif
