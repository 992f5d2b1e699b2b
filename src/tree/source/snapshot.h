/* What a folder of the source held at one moment. Immutable and reference-counted. */
#ifndef TREE_SOURCE_SNAPSHOT_H
#define TREE_SOURCE_SNAPSHOT_H

#include "tree/source/stat_entry.h"

struct catalog;

struct snapshot {
    atomic_uint references;
    uint32_t version;
    struct source **entries; /* stored ones by name, then merged ones by name */
    size_t count, capacity, stored_count, list_size;
    bool *is_merged_part; /* for each stored entry; NULL without `-o merge` */
    bool needs_polling;   /* it has a link, or an entry that failed transiently */
};

struct snapshot *snapshot_take(struct scan *scan, struct error *error);
struct snapshot *snapshot_retain(struct snapshot *snapshot);
/* Accepts NULL. */
void snapshot_release(struct snapshot *snapshot);

/* Releases a snapshot that was never used, and retires the ranges that are new in it. */
void snapshot_abandon(struct snapshot *snapshot, const struct snapshot *previous);

/* Adds a range for the entry. Reuses that of the previous snapshot if nothing changed. */
bool snapshot_add(struct snapshot *snapshot, const struct scan *scan,
                  const struct stat_entry *entry);

/* Compares by identity, not by name. Accepts a NULL snapshot. */
bool snapshot_contains(const struct snapshot *snapshot, const struct source *entry);

/* Makes a finished catalog whose items index `entries`. Free it also on failure. */
bool snapshot_catalog(const struct snapshot *snapshot, struct catalog *catalog,
                      struct error *error);

#endif
