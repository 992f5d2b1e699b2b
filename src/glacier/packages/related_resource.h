/* Another resource, loaded as a document whose `parsed` is its references. */
#ifndef GLACIER_PACKAGES_RELATED_RESOURCE_H
#define GLACIER_PACKAGES_RELATED_RESOURCE_H

#include "format/related_document.h"
#include "glacier/meta/references.h"

/* Starts zeroed, and must not move once it is open. */
struct related_resource {
    struct related_document file;
    struct references references;
    uint64_t id;
};

/*
 * Opens the resource that reference `index` of `user` names. Why it cannot be had is in the file's
 * `error`. Close it in any case.
 */
bool related_resource_open(struct related_resource *related, const struct document *user,
                           uint32_t index, const char *type);
void related_resource_close(struct related_resource *related);

#endif
