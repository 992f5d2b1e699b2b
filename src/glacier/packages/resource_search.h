/* Finds the resource that another refers to, wherever the game or a mod keeps it. */
#ifndef GLACIER_PACKAGES_RESOURCE_SEARCH_H
#define GLACIER_PACKAGES_RESOURCE_SEARCH_H

#include "format/reader.h"

/*
 * Another resource's bytes: from the same package or merged folder, from a loose file here or in a
 * folder named `type`, or from the other packages nearby and in base=, latest patch first. NULL
 * with no error means that there is none, or that a patch has deleted it.
 */
struct stream *resource_open(struct context *context, uint64_t id, const char *type,
                             struct error *error);

#endif
