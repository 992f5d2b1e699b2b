/*
 * The engine's randomised quicksort. Fields are stored in its order. Ties are common and it is not
 * stable, so it must be reproduced exactly.
 */
#ifndef DECIMA_TYPES_ENGINE_SORT_H
#define DECIMA_TYPES_ENGINE_SORT_H

#include <stddef.h>
#include <stdint.h>

struct sort_item {
    uint32_t key;
    const void *value;
};

/* Where the randomly chosen item is put. The pivot is the last item either way. */
enum sort_variant {
    SORT_SWAPS_FIRST, /* RTTIBin 2.12 */
    SORT_SWAPS_LAST,  /* RTTIBinaryVersion 2 */
};

void engine_sort(struct sort_item *items, size_t count, enum sort_variant variant);

#endif
