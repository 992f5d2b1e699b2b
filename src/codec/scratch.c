#include "codec/scratch.h"

#include <stdatomic.h>

#include "base/memory.h"

/* Under ASan, the gaps between allocations are poisoned as they are on the heap. */
#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define HAS_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(HAS_ASAN)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

enum {
    ALIGNMENT = 16,
    MAX_IDLE_AREAS = 8,
};

static _Atomic(uint8_t *) idle_areas[MAX_IDLE_AREAS];

bool scratch_open(struct scratch *scratch)
{
    *scratch = (struct scratch){0};
    for (size_t i = 0; i < MAX_IDLE_AREAS && !scratch->memory; i++)
        scratch->memory = atomic_exchange(&idle_areas[i], NULL);
    if (!scratch->memory && (scratch->memory = memory_new(SCRATCH_SIZE)))
        ASAN_POISON_MEMORY_REGION(scratch->memory, SCRATCH_SIZE);
    return scratch->memory != NULL;
}

void scratch_close(struct scratch *scratch)
{
    scratch_rewind(scratch, 0);
    for (size_t i = 0; i < MAX_IDLE_AREAS && scratch->memory; i++)
        scratch->memory = atomic_exchange(&idle_areas[i], scratch->memory);
    free(scratch->memory);
}

__attribute__((destructor)) static void free_idle_areas(void)
{
    for (size_t i = 0; i < MAX_IDLE_AREAS; i++)
        free(atomic_exchange(&idle_areas[i], NULL));
}

void *scratch_alloc(struct scratch *scratch, size_t size)
{
    size_t usable = size + 2 * SCRATCH_SLACK;
    size_t taken = (usable / ALIGNMENT + 2) * ALIGNMENT;
    if (size > SCRATCH_SIZE || taken > SCRATCH_SIZE - scratch->used)
        return NULL;
    uint8_t *start = scratch->memory + scratch->used;
    scratch->used += taken;
    ASAN_UNPOISON_MEMORY_REGION(start, usable);
    return start + SCRATCH_SLACK;
}

void scratch_rewind(struct scratch *scratch, size_t used)
{
    ASAN_POISON_MEMORY_REGION(scratch->memory + used, scratch->used - used);
    scratch->used = used;
}
