/* A hash index over an integer member of the items of an array. */
#ifndef BASE_KEY_INDEX_H
#define BASE_KEY_INDEX_H

#include "base/hash_index.h"

#define NO_ITEM UINT32_MAX

/* Where the keys are. The array may move between calls. */
struct key_column {
    const void *items;
    size_t item_size, offset, width;
};

/* `member` is a uint32_t or a uint64_t. */
#define KEY_COLUMN(items, member)                                                          \
    ((struct key_column){(items), sizeof *(items), offsetof(__typeof__(*(items)), member), \
                         sizeof(items)->member})

/* Which of several items with one key is found. */
enum key_precedence {
    FIRST_WINS,
    LAST_WINS,
};

/* Replaces what `index` held. False if memory is short. */
bool key_index_build(struct hash_index *index, struct key_column keys, size_t count,
                     enum key_precedence precedence);

/* The item's number, or NO_ITEM. */
uint32_t key_index_find(const struct hash_index *index, struct key_column keys, uint64_t key);

#endif
