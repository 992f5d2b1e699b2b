#include "tree/size_memo.h"

enum {
    SIZE_BIAS = 2, /* a cell is 0 until known, and SIZE_ABSENT wraps round to 1 */
};

bool size_memo_get(struct node_range *range, row_id row, unsigned slot, uint64_t *size)
{
    const atomic_uint *cell = node_range_size_cell(range, row, slot, false);
    uint64_t stored = cell ? *cell : 0;
    *size = stored - SIZE_BIAS;
    return stored != 0;
}

void size_memo_set(struct node_range *range, row_id row, unsigned slot, uint64_t size)
{
    atomic_uint *cell =
        size + SIZE_BIAS <= UINT32_MAX ? node_range_size_cell(range, row, slot, true) : NULL;
    if (cell)
        *cell = (uint32_t)(size + SIZE_BIAS);
}
