#include "base/memory.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "base/error.h"

static void *noted(void *block)
{
    if (!block)
        transient_note(ENOMEM);
    return block;
}

void *memory_new(size_t size)
{
    return noted(malloc(MAX(size, 1)));
}

void *memory_zeroed(size_t count, size_t size)
{
    return noted(calloc(MAX(count, 1), MAX(size, 1)));
}

void *memory_zeroed_or_error(size_t count, size_t size, struct error *error)
{
    void *block = memory_zeroed(count, size);
    if (!block)
        error_no_memory(error);
    return block;
}

void *memory_resize(void *block, size_t size)
{
    return noted(realloc(block, MAX(size, 1)));
}

char *memory_copy_string(const char *string)
{
    size_t size = strlen(string) + 1;
    char *copy = memory_new(size);
    return copy ? memcpy(copy, string, size) : NULL;
}

void *memory_trim(void *block, size_t size)
{
    void *trimmed = block ? realloc(block, MAX(size, 1)) : NULL;
    return trimmed ? trimmed : block;
}

bool memory_grow(void *items_address, size_t *capacity, size_t needed, size_t item_size)
{
    size_t wanted = MAX(needed, MAX(*capacity + *capacity / 2, 8));
    if (wanted > SIZE_MAX / item_size) {
        transient_note(ENOMEM);
        return false;
    }
    void *items;
    memcpy(&items, items_address, sizeof items);
    items = memory_resize(items, wanted * item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = wanted;
    return true;
}
