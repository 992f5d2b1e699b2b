/*
 * Finds the paths of a pack's files. A pack stores only their hashes, so candidate paths from
 * several sources are hashed and looked up.
 */
#ifndef DECIMA_ARCHIVES_PACK_NAMES_H
#define DECIMA_ARCHIVES_PACK_NAMES_H

#include "base/arena.h"
#include "decima/archives/pack_set.h"
#include "format/reader.h"

struct pack_names {
    const char **paths; /* for each file of the set; NULL where it is not known */
    /* For each file: its path came from base= or from a core, so unnamed/HASH still opens it. */
    bool *keeps_hash_name;
    size_t unnamed;
    const struct pack_set *set;
    struct container *container;
    bool is_fallback_source, is_death_stranding;
    struct arena arena;
};

/* Fails only if out of memory. A damaged source of names adds a fault to the catalog. */
bool pack_names_find(struct pack_names *names, const struct pack_set *set,
                     struct container *container, struct error *error);
void pack_names_free(struct pack_names *names);

uint64_t pack_hash_of_path(const char *path);

#endif
