/* Numbers distinct byte strings in the order in which they first come. */
#ifndef BASE_STRING_SET_H
#define BASE_STRING_SET_H

#include "base/arena.h"
#include "base/bytes.h"
#include "base/hash_index.h"

#define STRING_SET_NONE UINT32_MAX

/* Starts zeroed. */
struct string_set {
    struct bytes *strings; /* copies, each with a terminator after it */
    size_t count, capacity;
    struct hash_index index;
    struct arena arena;
};

/* The string's number, which is the old `count` if it is new. STRING_SET_NONE: no memory. */
uint32_t string_set_add(struct string_set *set, struct bytes string);
uint32_t string_set_find(const struct string_set *set, struct bytes string);
size_t string_set_footprint(const struct string_set *set);
void string_set_free(struct string_set *set);

#endif
