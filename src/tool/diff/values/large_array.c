#include "tool/diff/values/large_array.h"

#include <stdint.h>
#include <sys/mman.h>

#include "base/bounds.h"
#include "base/bytes.h"
#include "base/memory.h"
#include "tool/output.h"

#define HUGE_PAGE_SIZE (2 * MIB)

void *large_array_new(size_t count, size_t size)
{
    need_memory(count < (SIZE_MAX - HUGE_PAGE_SIZE) / size);
    size *= count;
    if (size < HUGE_PAGE_SIZE / 2)
        return allocated(memory_new(size));
    size = round_up(size, HUGE_PAGE_SIZE);
    void *array = allocated(aligned_alloc(HUGE_PAGE_SIZE, size));
    madvise(array, size, MADV_HUGEPAGE); /* only a wish */
    return array;
}
