/* Decompresses ahead of whoever reads a large file in order, on a thread of its own. */
#ifndef MOUNT_AHEAD_READ_PREFETCH_H
#define MOUNT_AHEAD_READ_PREFETCH_H

#include "corefs/serve.h"

struct read_prefetch *read_prefetch_new(struct corefs *tree);
/* Once no read can be noted any more. Accepts NULL. */
void read_prefetch_free(struct read_prefetch *self);

void read_prefetch_note_read(struct read_prefetch *self, corefs_node file, uint64_t offset,
                             size_t size);

#endif
