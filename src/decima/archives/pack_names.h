/*
 * Finds the paths of a pack's files, of which it stores only hashes. Paths are offered from
 * wherever they may be had, and one that has the hash of a file is that file's.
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
    bool is_past_own_lists, is_death_stranding;
    struct arena arena;
};

/* Fails only for want of memory; a damaged source of names is a fault in the catalog. */
bool pack_names_find(struct pack_names *names, const struct pack_set *set,
                     struct container *container, struct error *error);
void pack_names_free(struct pack_names *names);

uint64_t pack_hash_of_path(const char *path);

#endif
