/* Sizes that took work to find. They outlast eviction, at four bytes each. */
#ifndef TREE_SIZE_MEMO_H
#define TREE_SIZE_MEMO_H

#include "tree/node_range.h"

#define SIZE_ABSENT UINT64_MAX /* the row turned out not to have this facet */

bool size_memo_get(struct node_range *range, row_id row, unsigned slot, uint64_t *size);
/* May keep nothing: the size is then found again. */
void size_memo_set(struct node_range *range, row_id row, unsigned slot, uint64_t size);

#endif
