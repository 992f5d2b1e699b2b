/* The archives that Decima games ship their cores in. */
#ifndef DECIMA_ARCHIVES_ARCHIVES_H
#define DECIMA_ARCHIVES_ARCHIVES_H

#include "format/reader.h"

/* Holds the members whose paths are not known, each under the hash of its path. */
#define UNNAMED_FOLDER "unnamed"

/* Opens the pack member with this `path` by its hash, in UNNAMED_FOLDER. */
struct stream *pack_open_unnamed(struct context *context, const char *path, struct error *error);

/* Adds `fault` to ERROR.txt if it is a format error, after `source` unless that is NULL. */
static inline void archive_add_fault(struct catalog *catalog, const char *source,
                                     struct error *fault)
{
    if (!is_format_error(fault))
        return;
    if (source)
        error_prefix(fault, "%s: ", source);
    catalog_add_fault(catalog, fault);
}

#endif
