/*
 * A node id is computed, never stored, so it survives eviction and costs no memory. Its parts
 * are the id of a node range, a row of that range's directory, and a view slot, which picks one of
 * the row's files.
 */
#ifndef TREE_NODE_ID_H
#define TREE_NODE_ID_H

#include "corefs/corefs.h"
#include "format/catalog.h"

enum {
    SLOT_STORED, /* a file of the source with its wrapper on */
    SLOT_MAIN,   /* the folder, or the member itself */
    SLOT_DOCUMENT_VIEWS,
    SLOT_ENTRY_VIEWS = SLOT_DOCUMENT_VIEWS + MAX_DOCUMENT_VIEWS,
    SLOT_COUNT = SLOT_ENTRY_VIEWS + MAX_ENTRY_VIEWS,
    SLOT_BITS = 6,
    ROW_BITS = 25,
};

_Static_assert(SLOT_COUNT == 1 << SLOT_BITS, "view slots fill their bits");

/* Set in the number of the `.by-id` link that leads to a node. */
#define NODE_LINK ((corefs_node)1 << (SLOT_BITS + ROW_BITS))

enum {
    ROOT_RANGE,
    STATS_RANGE, /* `.corefs`, which has no directory */
};

static inline corefs_node node_id_make(uint32_t range, row_id row, unsigned slot)
{
    return (corefs_node)range << 32 | (corefs_node)row << SLOT_BITS | slot;
}

static inline uint32_t node_id_range(corefs_node id)
{
    return (uint32_t)(id >> 32);
}

static inline row_id node_id_row(corefs_node id)
{
    return (row_id)(id >> SLOT_BITS) & ((1U << ROW_BITS) - 1);
}

static inline unsigned node_id_slot(corefs_node id)
{
    return id & (SLOT_COUNT - 1);
}

#endif
