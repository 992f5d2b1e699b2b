/* `-o merge`: folders that each combine several packages. */
#ifndef TREE_SOURCE_MERGE_H
#define TREE_SOURCE_MERGE_H

#include "tree/source/snapshot.h"

/* Adds them after the snapshot's stored entries, and marks the packages that they replace. */
bool merge_packages(struct snapshot *snapshot, const struct scan *scan, struct error *error);

#endif
