/* The nodes of an ASB. */
#ifndef NINTENDO_GRAPHS_ASB_NODES_H
#define NINTENDO_GRAPHS_ASB_NODES_H

#include "nintendo/graphs/graph.h"

enum {
    ASB_NODE_SIZE = 0x24,
};

/* Writes "nodes", which graph_read_nodes has found at `offset`. */
void asb_put_nodes(struct graph *graph, uint64_t offset);

#endif
