/* Decompresses ahead of whoever reads a large file in order, on a thread of its own. */
#ifndef MOUNT_AHEAD_READ_PREFETCH_H
#define MOUNT_AHEAD_READ_PREFETCH_H

#include "corefs/serve.h"

struct prefetcher *prefetcher_new(struct corefs *tree);
/* Once no read can be noted any more. Accepts NULL. */
void prefetcher_free(struct prefetcher *prefetcher);

void prefetcher_note_read(struct prefetcher *prefetcher, corefs_node file, uint64_t offset,
                          size_t size);

#endif
