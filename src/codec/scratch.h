/*
 * Working memory for decoding one block. It is reused between blocks, so that it stays mapped and
 * in the processor's cache.
 */
#ifndef CODEC_SCRATCH_H
#define CODEC_SCRATCH_H

#include "base/bounds.h"
#include "base/bytes.h"

#define SCRATCH_SIZE (4 * MIB)

enum {
    SCRATCH_SLACK = 64, /* usable bytes before and after each allocation */
};

struct scratch {
    uint8_t *memory;
    size_t used;
};

/* False if memory is short. */
bool scratch_open(struct scratch *scratch);
void scratch_close(struct scratch *scratch);

/* Aligned for any scalar, and not zeroed. NULL if SCRATCH_SIZE would be passed. */
void *scratch_alloc(struct scratch *scratch, size_t size);

/* Frees what was allocated since `scratch->used` had this value. */
void scratch_rewind(struct scratch *scratch, size_t used);

#endif
