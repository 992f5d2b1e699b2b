/*
 * Where resources go in a package's folder. By id that is TYPE/ID.TYPE. With names=title,
 * [assembly:/a/b.wl2?/c.mat](parameters).pc_x goes to assembly/a/b.wl2/c.mat.ID.TYPE, and a
 * resource that has only a hint to TYPE/hint.ID.TYPE.
 */
#ifndef GLACIER_PACKAGES_PLACEMENT_H
#define GLACIER_PACKAGES_PLACEMENT_H

#include "glacier/packages/inventory.h"

/* Adds every type and resource to the catalog, and notes each resource's row. */
void placement_add_resources(struct container *container, struct inventory *inventory);

#endif
