/*
 * A unit owns a range of node numbers: one state of one thing in the source, or one container
 * within another. It is all that outlives eviction, so it is small. When its source changes it is
 * retired, its nodes answer ESTALE, and its number is never used again.
 */
#ifndef TREE_NODE_RANGE_H
#define TREE_NODE_RANGE_H

#include <pthread.h>

#include "base/hash_table.h"
#include "tree/node_id.h"

enum unit_kind {
    UNIT_FILE,
    UNIT_FOLDER,
    UNIT_LINK,
    UNIT_MERGED, /* the folder that `-o merge` makes of several packages */
    UNIT_NESTED, /* the only kind that is not a struct source */
};

struct registry {
    pthread_mutex_t lock;
    struct hash_table units; /* by id */
    uint32_t next_id;
    atomic_size_t footprint; /* index.bytes */
};

struct unit {
    struct registry *registry;
    union {
        struct hash_link link; /* in the registry, until it is retired */
        struct unit *next;     /* then in a list of the retired */
    };
    struct unit *parent;
    _Atomic(struct column *) columns;
    uint32_t id;
    uint32_t origin; /* of a nested unit: the lower half of its folder's node */
    atomic_uint references;
    atomic_uint row_count;   /* of its table, once that has been made */
    atomic_uint facets_read; /* a bit for each facet whose bytes a server may have kept */
    uint16_t footprint;
    uint8_t kind;
    atomic_bool is_retired;
};

bool registry_init(struct registry *registry);
void registry_free(struct registry *registry);

/*
 * Allocates a zeroed struct of `size` bytes that starts with a unit, and gives it a number. The
 * caller has one reference, and the registry another until the unit is retired.
 */
void *unit_new(struct registry *registry, size_t size, enum unit_kind kind, struct unit *parent);

/* A new reference, or NULL if there is no such unit any more. */
struct unit *unit_find(struct registry *registry, uint32_t id);
struct unit *unit_retain(struct unit *unit);
/* Accepts NULL. */
void unit_release(struct unit *unit);

/* Retires it and the units nested in it. They go on `list`, with the registry's references. */
void unit_retire(struct unit *unit, struct unit **list);

/* The unit of the container at a row's facet, made on first use. A new reference. */
struct unit *unit_nested(struct unit *unit, row_id row, unsigned facet, struct error *error);

#define SIZE_ABSENT UINT64_MAX /* the row turned out not to have this facet */

/* Sizes that took work to find, at four bytes each. Remembering may silently fail. */
bool unit_recall_size(const struct unit *unit, row_id row, unsigned facet, uint64_t *size);
void unit_remember_size(struct unit *unit, row_id row, unsigned facet, uint64_t size);

#endif
