/* Making a catalog. Readers add to it through format/catalog.h. */
#ifndef TREE_CATALOG_BUILD_H
#define TREE_CATALOG_BUILD_H

#include "tree/catalog/rows.h"

/* `draft` must last until catalog_finish. */
void catalog_begin(struct catalog *catalog, struct catalog_draft *draft);

/* Adds a file or folder of the source. Its name is not escaped. */
void catalog_add_source(struct catalog *catalog, const char *name, uint32_t item, bool has_content,
                        enum listing listing);

/*
 * Call it after the reader. Records an exceeded limit as a fault, and makes room for our own rows.
 */
void catalog_end_reading(struct catalog *catalog);

/* Makes all names unique. Call it once, even after a failure. It fails only if memory is short. */
bool catalog_finish(struct catalog *catalog, struct error *error);

size_t catalog_footprint(const struct catalog *catalog);
void catalog_free(struct catalog *catalog);

#endif
