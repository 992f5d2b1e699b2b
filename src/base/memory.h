/*
 * Allocation that notes its failures as transient errors (see error.h), so that a result made while
 * memory was short is never cached. Everything here is released with free().
 */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#include "base/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* A size of 0 is allowed; NULL always means failure. */
void *memory_new(size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_resize(void *block, size_t size);
char *memory_copy_string(const char *string);

/* memory_zeroed that also stores its failure in `error`. */
void *memory_zeroed_or_error(size_t count, size_t size, struct error *error);

/* Before a local pointer: frees it when it goes out of scope. */
#define SCOPED_FREE SCOPED(free_pointer)
static inline void free_pointer(void *address)
{
    free(*(void **)address);
}

/* Gives back the unused end of `block`. Cannot fail. */
void *memory_trim(void *block, size_t size);

/* Makes `items`, which has room for `capacity`, hold at least `needed`. False if it cannot. */
#define ARRAY_RESERVE(items, capacity, needed) \
    ((needed) <= (capacity) || memory_grow(&(items), &(capacity), (needed), sizeof *(items)))
bool memory_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size);

#endif
