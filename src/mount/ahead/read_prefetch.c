#include "mount/ahead/read_prefetch.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"
#include "mount/ahead/thread.h"

#define MIN_NOTED (64 * KIB) /* the kernel's read-ahead passes this only when reads go on */
#define STEP (256 * KIB)
#define MAX_LEAD (2 * MIB)
#define KEPT_START (8 * MIB) /* of a run; a short file is not worth evicting */

enum {
    SLOT_COUNT = 16,
};

/* A file that is being read. */
struct sequential_read {
    corefs_node file;
    uint64_t start, read_end; /* of the reads in order so far */
    uint64_t fetched, wanted, evicted;
};

struct read_prefetch {
    struct corefs *tree;
    struct lazy_thread thread; /* its lock guards all below */
    struct sequential_read runs[SLOT_COUNT];
};

static void *fetch_ahead(void *argument)
{
    struct read_prefetch *self = argument;
    pthread_mutex_lock(&self->thread.lock);
    while (!self->thread.is_stopping) {
        bool has_worked = false;
        for (struct sequential_read *run = self->runs; run < self->runs + SLOT_COUNT; run++) {
            if (run->fetched >= run->wanted)
                continue;
            struct sequential_read taken = *run;
            run->fetched += STEP;
            /* The kernel has what is behind. Its memory is faster to reuse than new memory. */
            uint64_t behind = run->read_end - MIN(run->read_end, 2 * MAX_LEAD);
            run->evicted = MAX(run->evicted, behind);
            pthread_mutex_unlock(&self->thread.lock);
            if (behind > taken.evicted)
                corefs_evict(self->tree, taken.file, taken.evicted,
                             (size_t)(behind - taken.evicted));
            corefs_prefetch(self->tree, taken.file, taken.fetched, STEP);
            pthread_mutex_lock(&self->thread.lock);
            has_worked = true;
        }
        if (!has_worked)
            pthread_cond_wait(&self->thread.changed, &self->thread.lock);
    }
    pthread_mutex_unlock(&self->thread.lock);
    return NULL;
}

void read_prefetch_note_read(struct read_prefetch *self, corefs_node file, uint64_t offset,
                             size_t size)
{
    if (size < MIN_NOTED)
        return;
    pthread_mutex_lock(&self->thread.lock);
    struct sequential_read *run = &self->runs[hash_pair(file, 0) % SLOT_COUNT];
    /* Workers take reads up slightly out of order. */
    if (run->file != file || offset + MAX_LEAD < run->read_end || offset > run->read_end + MAX_LEAD)
        *run =
            (struct sequential_read){.file = file, .start = offset, .evicted = offset + KEPT_START};
    run->read_end = MAX(run->read_end, offset + size);
    run->fetched = MAX(run->fetched, run->read_end);
    /* The lead grows with what has been read, so a short read costs nothing extra. */
    uint64_t lead = offset > run->start ? MIN(offset - run->start, MAX_LEAD) : 0;
    run->wanted = MAX(run->wanted, run->read_end + lead / STEP * STEP);
    if (run->fetched < run->wanted)
        lazy_thread_wake(&self->thread);
    pthread_mutex_unlock(&self->thread.lock);
}

struct read_prefetch *read_prefetch_new(struct corefs *tree)
{
    struct read_prefetch *self = memory_zeroed(1, sizeof *self);
    if (!self)
        return NULL;
    self->tree = tree;
    lazy_thread_init(&self->thread, fetch_ahead, self);
    return self;
}

void read_prefetch_free(struct read_prefetch *self)
{
    if (!self)
        return;
    lazy_thread_stop(&self->thread);
    free(self);
}
