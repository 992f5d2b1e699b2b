/*
 * A node range owns the node ids of one state of a file, folder or link of the source, or of
 * one nested container. It is never evicted, so it is kept small. When its source changes it is
 * retired: its nodes give ESTALE, and its id is never used again.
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
    uint32_t origin; /* if nested: the low 32 bits of its folder's node id */
    atomic_uint references;
    atomic_uint row_count; /* of its directory, once that has been built */
    uint16_t footprint;
    uint8_t kind;
    atomic_bool is_retired;
};

/* `destroy` releases what a range that is not RANGE_NESTED holds, but not the range itself. */
bool range_registry_init(struct range_registry *registry,
                         void (*destroy)(struct node_range *range));
void range_registry_free(struct range_registry *registry);

/*
 * Allocates a zeroed struct of `size` bytes that starts with a node range, and gives it an id. The
 * caller has one reference, and the registry another until the range is retired.
 */
void *node_range_new(struct range_registry *registry, size_t size, enum range_kind kind,
                     struct node_range *parent);

/* A new reference, or NULL if the id is unknown or retired. */
struct node_range *node_range_find(struct range_registry *registry, uint32_t id);
struct node_range *node_range_retain(struct node_range *range);
/* Accepts NULL. */
void node_range_release(struct node_range *range);

/* Retires it and the ranges nested in it. They go on `list`, with the registry's references. */
void node_range_retire(struct node_range *range, struct node_range **list);

/* A new reference to the range of the container at this row and slot, made on first use. */
struct node_range *node_range_nested(struct node_range *range, row_id row, unsigned slot,
                                     struct error *error);

/* Where the size of this row and slot is stored, initially 0. NULL if that is not allocated. */
atomic_uint *node_range_size_cell(struct node_range *range, row_id row, unsigned slot, bool create);

#endif
