#include "decima/types/engine_sort.h"

struct sort {
    struct sort_item *items;
    enum sort_variant variant;
    uint32_t random;
};

static void exchange(struct sort_item *items, ptrdiff_t a, ptrdiff_t b)
{
    struct sort_item held = items[a];
    items[a] = items[b];
    items[b] = held;
}

static ptrdiff_t partition(struct sort_item *items, ptrdiff_t first, ptrdiff_t last)
{
    uint32_t pivot = items[last].key;
    ptrdiff_t up = first - 1;
    for (ptrdiff_t down = last;;) {
        do
            up++;
        while (up < down && items[up].key < pivot);
        do
            down--;
        while (down > up && items[down].key > pivot);
        if (up >= down)
            break;
        exchange(items, up, down);
    }
    exchange(items, up, last);
    return up;
}

static void sort_range(struct sort *sort, ptrdiff_t first, ptrdiff_t last)
{
    while (first < last) {
        sort->random = sort->random * 1664525 + 1013904223;
        exchange(sort->items, sort->variant == SORT_SWAPS_FIRST ? first : last,
                 first + (ptrdiff_t)(sort->random >> 8) % (last - first));
        ptrdiff_t middle = partition(sort->items, first, last);
        sort_range(sort, first, middle - 1);
        first = middle + 1;
    }
}

void engine_sort(struct sort_item *items, size_t count, enum sort_variant variant)
{
    sort_range(&(struct sort){items, variant, 0}, 0, (ptrdiff_t)count - 1);
}
