/* Every kind of data file. */
#ifndef TREE_DATA_KINDS_H
#define TREE_DATA_KINDS_H

#include "format/context.h"

/* A bit for each kind, by its number. */
typedef unsigned kind_set;

/* NULL after the last. Kinds with stricter signatures come first. */
const struct data_kind *data_kind_at(size_t number);

kind_set data_kind_bit(const struct data_kind *kind);

#endif
