/* A graph's blackboard: its named variables. */
#ifndef NINTENDO_GRAPHS_BLACKBOARD_H
#define NINTENDO_GRAPHS_BLACKBOARD_H

#include "nintendo/graphs/graph.h"

enum blackboard_layout {
    BLACKBOARD_OF_ASB,
    BLACKBOARD_OF_AINB,       /* its entries have notes */
    BLACKBOARD_WITH_UNSIGNED, /* and there is one more kind */
};

/* An `offset` of 0 means that there is none. */
void blackboard_read(struct graph *graph, uint64_t offset, enum blackboard_layout layout);

/* Writes "blackboard". */
void blackboard_put(struct graph *graph);

/* In the flags of a value, these bits choose x, y or z of a vector in place of its own kind. */
#define BLACKBOARD_COMPONENT_BITS (3U << 26)

/*
 * Writes the name of the entry that the low 16 bits of `flags` index, as "Speed" or "Target.y", or
 * that index if there is no such entry.
 */
void blackboard_write_name(struct graph *graph, enum value_kind kind, uint32_t flags);

#endif
