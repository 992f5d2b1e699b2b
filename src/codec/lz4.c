#include "codec/lz4.h"

#include <inttypes.h>
#include <limits.h>
#include <lz4.h>

enum {
    MAX_EXPANSION = 255,
};

bool lz4_decode(struct bytes stored, uint8_t *out, size_t size)
{
    return stored.size <= INT_MAX && size <= INT_MAX &&
           LZ4_decompress_safe((const char *)stored.data, (char *)out, (int)stored.size,
                               (int)size) == (int)size;
}

bool lz4_decode_start(struct bytes stored, uint8_t *out, size_t size)
{
    return stored.size <= INT_MAX && size <= INT_MAX &&
           LZ4_decompress_safe_partial((const char *)stored.data, (char *)out, (int)stored.size,
                                       (int)size, (int)size) == (int)size;
}

bool lz4_can_expand_to(uint64_t stored_size, uint64_t size)
{
    return size / MAX_EXPANSION <= stored_size;
}

static bool decode(const struct block_job *job, struct error *error)
{
    return lz4_decode(job->stored, job->out, job->block->size) ||
           format_error(error, job->block->stored_offset,
                        "LZ4 chunk %zu is damaged: it does not decompress to its %" PRIu32 " bytes",
                        job->index, job->block->size);
}

const struct block_codec lz4_codec = {.decode = decode};
