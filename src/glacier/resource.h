/*
 * What the views of a resource need beyond its bytes. All of it works alike for a resource in a
 * package and for a loose file.
 */
#ifndef GLACIER_RESOURCE_H
#define GLACIER_RESOURCE_H

#include "format/reader.h"
#include "glacier/resource_id.h"

/* The ids that a resource refers to. Its payload names them by index. */
struct references {
    uint64_t *ids;
    size_t count;
    bool is_known; /* false for a loose file that came without its .meta */
};

/*
 * Reads them from the document's NAME.meta, or else NAME.meta.json. With neither it succeeds, and
 * they are not known. On failure there is nothing to free.
 */
bool references_read(const struct subject *document, struct references *references,
                     struct error *error);
void references_free(struct references *references);

/*
 * Another resource's bytes: from the same package or merged folder, from a loose file here or in a
 * folder named `type`, or from the other packages nearby and in base=, latest patch first. NULL
 * with no error means that there is none.
 */
struct stream *resource_open(struct context *context, uint64_t id, const char *type,
                             struct error *error);

#endif
