/*
 * Layers of files, such as a game's packages and their patches, seen as one. A file hides those of
 * the same key in lower layers, and so does a deletion. The key is the reader's: a path or an id.
 *
 * Give the layers from the top down, and each layer's files before its deletions.
 */
#ifndef FORMAT_OVERLAY_H
#define FORMAT_OVERLAY_H

#include "base/string_set.h"

/* Starts zeroed. A failed allocation is noted as a transient error. */
struct overlay {
    struct string_set covered;
};

/* Returns whether the file is visible. */
bool overlay_add(struct overlay *overlay, struct bytes key);
void overlay_delete(struct overlay *overlay, struct bytes key);
void overlay_free(struct overlay *overlay);

static inline struct bytes overlay_id(const uint64_t *id)
{
    return bytes_of(id, sizeof *id);
}

#endif
