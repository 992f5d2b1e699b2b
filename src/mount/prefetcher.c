#include "mount/prefetcher.h"

#include <pthread.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"

#define SMALLEST_NOTED (64 * KIB) /* the kernel's read-ahead passes this only when reads go on */
#define STEP (256 * KIB)
#define LONGEST_LEAD (2 * MIB)

enum {
    SLOT_COUNT = 16,
};

/* A file that is being read. */
struct run {
    corefs_node file;
    uint64_t start, read_end; /* of the reads in order so far */
    uint64_t fetched, wanted;
};

struct prefetcher {
    struct corefs *tree;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t changed;
    pthread_t thread;
    bool has_thread, is_stopping;
    struct run runs[SLOT_COUNT];
};

static void *fetch_ahead(void *argument)
{
    struct prefetcher *prefetcher = argument;
    pthread_mutex_lock(&prefetcher->lock);
    while (!prefetcher->is_stopping) {
        bool has_worked = false;
        for (struct run *run = prefetcher->runs; run < prefetcher->runs + SLOT_COUNT; run++) {
            if (run->fetched >= run->wanted)
                continue;
            struct run taken = *run;
            run->fetched += STEP;
            pthread_mutex_unlock(&prefetcher->lock);
            corefs_prefetch(prefetcher->tree, taken.file, taken.fetched, STEP);
            pthread_mutex_lock(&prefetcher->lock);
            has_worked = true;
        }
        if (!has_worked)
            pthread_cond_wait(&prefetcher->changed, &prefetcher->lock);
    }
    pthread_mutex_unlock(&prefetcher->lock);
    return NULL;
}

void prefetcher_note_read(struct prefetcher *prefetcher, corefs_node file, uint64_t offset,
                          size_t size)
{
    if (size < SMALLEST_NOTED)
        return;
    pthread_mutex_lock(&prefetcher->lock);
    struct run *run = &prefetcher->runs[hash_pair(file, 0) % SLOT_COUNT];
    /* Workers take reads up slightly out of order. */
    if (run->file != file || offset + LONGEST_LEAD < run->read_end ||
        offset > run->read_end + LONGEST_LEAD)
        *run = (struct run){.file = file, .start = offset};
    run->read_end = MAX(run->read_end, offset + size);
    run->fetched = MAX(run->fetched, run->read_end);
    /* The lead grows with what has been read, so a short read costs nothing extra. */
    uint64_t lead = offset > run->start ? MIN(offset - run->start, LONGEST_LEAD) : 0;
    run->wanted = MAX(run->wanted, run->read_end + lead / STEP * STEP);
    if (run->fetched < run->wanted) {
        if (!prefetcher->has_thread)
            prefetcher->has_thread =
                pthread_create(&prefetcher->thread, NULL, fetch_ahead, prefetcher) == 0;
        pthread_cond_signal(&prefetcher->changed);
    }
    pthread_mutex_unlock(&prefetcher->lock);
}

struct prefetcher *prefetcher_new(struct corefs *tree)
{
    struct prefetcher *prefetcher = memory_zeroed(1, sizeof *prefetcher);
    if (!prefetcher)
        return NULL;
    prefetcher->tree = tree;
    pthread_mutex_init(&prefetcher->lock, NULL);
    pthread_cond_init(&prefetcher->changed, NULL);
    return prefetcher;
}

void prefetcher_free(struct prefetcher *prefetcher)
{
    if (!prefetcher)
        return;
    pthread_mutex_lock(&prefetcher->lock);
    prefetcher->is_stopping = true;
    pthread_cond_signal(&prefetcher->changed);
    pthread_mutex_unlock(&prefetcher->lock);
    if (prefetcher->has_thread)
        pthread_join(prefetcher->thread, NULL);
    free(prefetcher);
}
