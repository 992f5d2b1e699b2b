/* Remembers sizes that were costly to find. They survive eviction, at four bytes each. */
#ifndef TREE_SIZE_MEMO_H
#define TREE_SIZE_MEMO_H

#include "tree/node_range.h"

#define SIZE_ABSENT UINT64_MAX /* the row has no such view */

bool size_memo_get(struct node_range *range, row_id row, unsigned slot, uint64_t *size);
/* Best effort: a size that is not stored is computed again. */
void size_memo_set(struct node_range *range, row_id row, unsigned slot, uint64_t size);

#endif
