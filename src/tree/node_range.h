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

enum range_kind {
    RANGE_FILE,
    RANGE_FOLDER,
    RANGE_LINK,
    RANGE_MERGED, /* the folder that `-o merge` makes of several packages */
    RANGE_NESTED, /* the only kind that is not a struct source */
};

struct node_range;

struct range_registry {
    pthread_mutex_t lock;
    struct hash_table ranges; /* by id */
    uint32_t next_id;
    void (*destroy)(struct node_range *range);
    atomic_size_t footprint; /* index.bytes */
};

struct node_range {
    struct range_registry *registry;
    union {
        struct hash_link link;   /* in the registry, until it is retired */
        struct node_range *next; /* then in a list of the retired */
    };
    struct node_range *parent;
    _Atomic(struct column *) columns;
    _Atomic uint64_t slots_read; /* a bit for each slot whose bytes a server may have cached */
    uint32_t id;
    uint32_t origin; /* of a nested unit: the lower half of its folder's node */
    atomic_uint references;
    atomic_uint row_count; /* of its table, once that has been made */
    uint16_t footprint;
    uint8_t kind;
    atomic_bool is_retired;
};

/* `destroy` releases what a range that is not RANGE_NESTED holds, but not the range itself. */
bool range_registry_init(struct range_registry *registry,
                         void (*destroy)(struct node_range *range));
void range_registry_free(struct range_registry *registry);

/*
 * Allocates a zeroed struct of `size` bytes that starts with a unit, and gives it a number. The
 * caller has one reference, and the registry another until the unit is retired.
 */
void *node_range_new(struct range_registry *registry, size_t size, enum range_kind kind,
                     struct node_range *parent);

/* A new reference, or NULL if there is no such unit any more. */
struct node_range *node_range_find(struct range_registry *registry, uint32_t id);
struct node_range *node_range_retain(struct node_range *range);
/* Accepts NULL. */
void node_range_release(struct node_range *range);

/* Retires it and the units nested in it. They go on `list`, with the registry's references. */
void node_range_retire(struct node_range *range, struct node_range **list);

/* The unit of the container at a row's facet, made on first use. A new reference. */
struct node_range *node_range_nested(struct node_range *range, row_id row, unsigned slot,
                                     struct error *error);

/* The cell that a row has for a slot's size, which starts as 0. NULL if there is none (yet). */
atomic_uint *node_range_size_cell(struct node_range *range, row_id row, unsigned slot, bool create);

#endif
