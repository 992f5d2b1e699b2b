/* Making a catalog. Readers add to it through format/catalog.h. */
#ifndef TREE_CATALOG_BUILD_H
#define TREE_CATALOG_BUILD_H

#include "tree/catalog/rows.h"

/* `draft` and `file_name` must last until catalog_finish. */
void catalog_begin(struct catalog *catalog, struct catalog_draft *draft);

/* A file or folder of the source, whose name is left alone. */
void catalog_add_source(struct catalog *catalog, const char *name, uint32_t item, bool has_content,
                        enum listing listing);

/* Turns a limit that the reader ran into into a fault, so that the tree can add its own rows. */
void catalog_end_reading(struct catalog *catalog);

/* Settles every name. Call it once, whatever has failed; it fails only for want of memory. */
bool catalog_finish(struct catalog *catalog, struct error *error);

size_t catalog_footprint(const struct catalog *catalog);
void catalog_free(struct catalog *catalog);

#endif
