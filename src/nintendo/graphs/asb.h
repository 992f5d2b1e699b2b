/*
 * ASB, the graph of an actor's animation states. A header of counts and offsets is followed by the
 * commands and the nodes. What a node indexes in the other tables is written within it.
 */
#ifndef NINTENDO_GRAPHS_ASB_H
#define NINTENDO_GRAPHS_ASB_H

#include "format/hashed_names.h"

/* Offers the GUID of each node. */
void asb_offer_node_names(struct document *document, struct hashed_names *names);

#endif
