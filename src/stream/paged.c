#include "stream/paged.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/blocks.h"

#define PAGE_LENGTH (32 * KIB)
/* A larger file is mostly bulk that is read once, and would only push the rest out of the cache. */
#define MAX_PAGED (4 * MIB)

static bool read_page(const struct block_job *job, struct error *error)
{
    return stream_read(job->state, job->block->offset, job->out, job->block->size, error);
}

static void release_plain(void *plain)
{
    stream_release(plain);
}

struct stream *stream_paged(struct cache *cache, struct stream *plain, struct error *error)
{
    static const struct block_codec codec = {
        .decode = read_page, .free_state = release_plain, .only_copies = true};
    if (plain->is_cached || plain->size > MAX_PAGED)
        return plain;
    size_t count = (size_t)(plain->size + PAGE_LENGTH - 1) / PAGE_LENGTH;
    struct block *pages = memory_zeroed(count, sizeof *pages);
    if (!pages) {
        stream_release(plain);
        error_no_memory(error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++)
        pages[i].size = (uint32_t)MIN(PAGE_LENGTH, plain->size - i * PAGE_LENGTH);
    struct block_table table = {.blocks = pages,
                                .count = count,
                                .codec = &codec,
                                .state = plain,
                                .state_size = plain->footprint};
    return block_stream_new(cache, &table, error);
}
