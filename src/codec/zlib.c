#include "codec/zlib.h"

#include <inttypes.h>
#include <zlib.h>

bool zlib_decode_block(const struct block_job *job, struct error *error)
{
    uLongf size = job->block->size;
    int result = uncompress(job->out, &size, job->stored.data, job->stored.size);
    if (result == Z_MEM_ERROR)
        return error_no_memory(error);
    return (result == Z_OK && size == job->block->size) ||
           format_error(error, job->block->stored_offset,
                        "a zlib block does not decompress to its %" PRIu32 " bytes",
                        job->block->size);
}

bool zlib_decode_start(struct bytes stored, uint8_t *out, size_t size)
{
    uLongf made = size;
    uncompress(out, &made, stored.data, stored.size); /* gives what fits, though it then fails */
    return made == size;
}
