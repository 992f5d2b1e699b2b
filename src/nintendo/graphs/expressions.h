/* EXB, the section of an AINB or an ASB that holds its expressions. */
#ifndef NINTENDO_GRAPHS_EXPRESSIONS_H
#define NINTENDO_GRAPHS_EXPRESSIONS_H

#include "nintendo/graphs/graph.h"

/* Writes an expression, with a line of text for each instruction, or `index` if there is none. */
void expression_write(const struct graph *graph, uint32_t index);

#endif
