/*
 * A node number is computed, never stored: the unit that owns it, a row of that unit's table, and
 * which of the row's files (its facet) is meant. So it survives eviction and costs no memory.
 */
#ifndef TREE_NODE_ID_H
#define TREE_NODE_ID_H

#include "corefs/corefs.h"
#include "format/catalog.h"

enum {
    FACET_STORED, /* a file of the source with its wrapper on */
    FACET_MAIN,   /* the folder, or the member itself */
    FACET_DOCUMENT_VIEWS,
    FACET_ENTRY_VIEWS = FACET_DOCUMENT_VIEWS + MAX_DOCUMENT_VIEWS,
    FACET_COUNT = FACET_ENTRY_VIEWS + MAX_ENTRY_VIEWS,
    FACET_BITS = 5,
    ROW_BITS = 26,
};

_Static_assert(FACET_COUNT == 1 << FACET_BITS, "facets fill their bits");

/* Set in the number of the `.by-id` link that leads to a node. */
#define NODE_LINK ((corefs_node)1 << (FACET_BITS + ROW_BITS))

enum {
    ROOT_UNIT,
    CONTROL_UNIT, /* `.corefs`, which has no table */
};

static inline corefs_node node_of(uint32_t unit, row_id row, unsigned facet)
{
    return (corefs_node)unit << 32 | (corefs_node)row << FACET_BITS | facet;
}

static inline uint32_t node_unit(corefs_node node)
{
    return (uint32_t)(node >> 32);
}

static inline row_id node_row(corefs_node node)
{
    return (row_id)(node >> FACET_BITS) & ((1U << ROW_BITS) - 1);
}

static inline unsigned node_facet(corefs_node node)
{
    return node & (FACET_COUNT - 1);
}

#endif
