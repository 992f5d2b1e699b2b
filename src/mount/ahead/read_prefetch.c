#include "mount/ahead/read_prefetch.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"
#include "mount/ahead/thread.h"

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
    struct helper helper; /* its lock guards all below */
    struct run runs[SLOT_COUNT];
};

static void *fetch_ahead(void *argument)
{
    struct prefetcher *prefetcher = argument;
    pthread_mutex_lock(&prefetcher->helper.lock);
    while (!prefetcher->helper.is_stopping) {
        bool has_worked = false;
        for (struct run *run = prefetcher->runs; run < prefetcher->runs + SLOT_COUNT; run++) {
            if (run->fetched >= run->wanted)
                continue;
            struct run taken = *run;
            run->fetched += STEP;
            pthread_mutex_unlock(&prefetcher->helper.lock);
            corefs_prefetch(prefetcher->tree, taken.file, taken.fetched, STEP);
            pthread_mutex_lock(&prefetcher->helper.lock);
            has_worked = true;
        }
        if (!has_worked)
            pthread_cond_wait(&prefetcher->helper.changed, &prefetcher->helper.lock);
    }
    pthread_mutex_unlock(&prefetcher->helper.lock);
    return NULL;
}

void prefetcher_note_read(struct prefetcher *prefetcher, corefs_node file, uint64_t offset,
                          size_t size)
{
    if (size < SMALLEST_NOTED)
        return;
    pthread_mutex_lock(&prefetcher->helper.lock);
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
    if (run->fetched < run->wanted)
        helper_wake(&prefetcher->helper);
    pthread_mutex_unlock(&prefetcher->helper.lock);
}

struct prefetcher *prefetcher_new(struct corefs *tree)
{
    struct prefetcher *prefetcher = memory_zeroed(1, sizeof *prefetcher);
    if (!prefetcher)
        return NULL;
    prefetcher->tree = tree;
    helper_init(&prefetcher->helper, fetch_ahead, prefetcher);
    return prefetcher;
}

void prefetcher_free(struct prefetcher *prefetcher)
{
    if (!prefetcher)
        return;
    helper_stop(&prefetcher->helper);
    free(prefetcher);
}
