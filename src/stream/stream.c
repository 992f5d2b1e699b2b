#include "stream/stream.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/cache.h"

void *stream_new(const struct stream_type *type, size_t struct_size, uint64_t size,
                 struct error *error)
{
    struct stream *stream = memory_zeroed_or_error(1, struct_size, error);
    if (!stream)
        return NULL;
    stream->type = type;
    stream->size = size;
    stream->footprint = struct_size;
    atomic_init(&stream->references, 1);
    return stream;
}

struct stream *stream_retain(struct stream *stream)
{
    stream->references++;
    return stream;
}

void stream_release(struct stream *stream)
{
    if (!stream || --stream->references > 0)
        return;
    if (stream->type->destroy)
        stream->type->destroy(stream);
    free(stream);
}

bool stream_has_range(const struct stream *stream, uint64_t offset, uint64_t size,
                      struct error *error)
{
    return range_fits(offset, size, stream->size) ||
           format_error(error, offset,
                        "%" PRIu64 " bytes are needed, but the data ends at %" PRIu64, size,
                        stream->size);
}

bool stream_read(struct stream *stream, uint64_t offset, void *to, size_t size, struct error *error)
{
    if (!stream_has_range(stream, offset, size, error))
        return false;
    if (!stream->type->lend || stream->type->read)
        return size == 0 || stream->type->read(stream, offset, to, size, error);
    for (size_t done = 0; done < size;) {
        SCOPED(loan_return) struct loan loan = {0};
        if (!stream->type->lend(stream, offset + done, size - done, &loan, error))
            return false;
        memcpy((uint8_t *)to + done, loan.bytes.data, loan.bytes.size);
        done += loan.bytes.size;
    }
    return true;
}

bool stream_peek(struct stream *stream, void *to, size_t size, struct error *error)
{
    return (stream->type->peek && stream->type->peek(stream, to, size)) ||
           stream_read(stream, 0, to, size, error);
}

static bool lend_copy(struct stream *stream, uint64_t offset, size_t size, struct loan *loan,
                      struct error *error)
{
    void *copy = memory_new(size);
    if (!copy)
        return error_no_memory(error);
    if (!stream_read(stream, offset, copy, size, error)) {
        free(copy);
        return false;
    }
    *loan = (struct loan){.bytes = bytes_of(copy, size), .copy = copy};
    return true;
}

bool stream_lend(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                 struct error *error)
{
    *loan = (struct loan){0};
    if (!stream_has_range(stream, offset, wanted, error))
        return false;
    return stream->type->lend ? stream->type->lend(stream, offset, wanted, loan, error)
                              : lend_copy(stream, offset, wanted, loan, error);
}

bool stream_borrow(struct stream *stream, uint64_t offset, uint64_t size, struct loan *loan,
                   struct error *error)
{
    *loan = (struct loan){.bytes = bytes_of("", 0)};
    if (!stream_has_range(stream, offset, size, error))
        return false;
    if (size > MAX_BLOCK_SIZE)
        return format_error(error, offset,
                            "%" PRIu64 " bytes in one piece pass the limit of %zu MiB", size,
                            MAX_BLOCK_SIZE / MIB);
    if (size == 0)
        return true;
    if (!stream_lend(stream, offset, (size_t)size, loan, error))
        return false;
    if (loan->bytes.size == size)
        return true;
    loan_return(loan);
    return lend_copy(stream, offset, (size_t)size, loan, error);
}

bool stream_borrow_all(struct stream *stream, struct loan *loan, struct error *error)
{
    return stream_borrow(stream, 0, stream->size, loan, error);
}

size_t stream_find_part(const void *parts, size_t count, size_t part_size, uint64_t offset)
{
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        if (*(const uint64_t *)((const char *)parts + middle * part_size) <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void loan_return(struct loan *loan)
{
    cache_release(loan->pin);
    free(loan->copy);
    *loan = (struct loan){0};
}
