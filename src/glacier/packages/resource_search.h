/* Finds the resource that another refers to, wherever the game or a mod keeps it. */
#ifndef GLACIER_PACKAGES_RESOURCE_SEARCH_H
#define GLACIER_PACKAGES_RESOURCE_SEARCH_H

#include "glacier/meta/references.h"

/*
 * Another resource's bytes: from the same package or merged folder, from a loose file here or in a
 * folder named `type`, or from the other packages nearby and in base= or their Runtime folders,
 * latest patch first. Patches that the game ignores are left out, and so are those after the
 * requester's own package. NULL with no error means that there is none, or that a patch deleted it.
 *
 * Its own references are put in `references`, unless that is NULL. Free them in any case.
 */
struct stream *resource_open(struct context *context, uint64_t id, const char *type,
                             struct references *references, struct error *error);

/* The same, and appends to `link` the path of its PNG, if context_link finds one. */
struct stream *resource_open_and_link(struct context *context, uint64_t id, const char *type,
                                      struct buffer *link, struct error *error);

/* The subject's own: from its .meta, or else from the resource in base= that it replaces. */
bool resource_read_references(const struct subject *subject, struct references *references,
                              struct error *error);

/* A reference_lister for a loose file named ID.TYPE, which reads them in that way. */
bool resource_list_references_of_file(const struct subject *subject, struct reference_sink *sink,
                                      struct error *error);

#endif
