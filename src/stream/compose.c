#include "stream/compose.h"

#include "base/memory.h"

struct slice {
    struct stream stream;
    struct stream *whole;
    uint64_t start;
};

static bool read_slice(struct stream *stream, uint64_t offset, void *to, size_t size,
                       struct error *error)
{
    struct slice *slice = (struct slice *)stream;
    return stream_read(slice->whole, slice->start + offset, to, size, error);
}

static bool lend_slice(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                       struct error *error)
{
    struct slice *slice = (struct slice *)stream;
    return stream_lend(slice->whole, slice->start + offset, wanted, loan, error);
}

static void evict_slice(struct stream *stream, uint64_t offset, uint64_t size)
{
    struct slice *slice = (struct slice *)stream;
    stream_evict(slice->whole, slice->start + offset, size);
}

static void destroy_slice(struct stream *stream)
{
    stream_release(((struct slice *)stream)->whole);
}

struct stream *stream_slice(struct stream *whole, uint64_t offset, uint64_t size,
                            struct error *error)
{
    static const struct stream_type type = {
        .read = read_slice,
        .lend = lend_slice,
        .evict = evict_slice,
        .destroy = destroy_slice,
    };
    if (!stream_has_range(whole, offset, size, error))
        return NULL;
    struct slice *slice = stream_new(&type, sizeof *slice, size, error);
    if (!slice)
        return NULL;
    slice->whole = stream_retain(whole);
    slice->start = offset;
    slice->stream.is_cached = whole->is_cached;
    return &slice->stream;
}

struct join_part {
    uint64_t start;
    struct stream *stream;
};

struct join {
    struct stream stream;
    size_t count;
    struct join_part parts[];
};

static bool lend_join(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                      struct error *error)
{
    struct join *join = (struct join *)stream;
    size_t number = stream_find_part(join->parts, join->count, sizeof *join->parts, offset);
    struct stream *part = join->parts[number].stream;
    offset -= join->parts[number].start;
    return stream_lend(part, offset, (size_t)MIN(wanted, part->size - offset), loan, error);
}

static void destroy_join(struct stream *stream)
{
    struct join *join = (struct join *)stream;
    for (size_t i = 0; i < join->count; i++)
        stream_release(join->parts[i].stream);
}

struct stream *stream_join(struct stream *const *parts, size_t count, struct error *error)
{
    static const struct stream_type type = {.lend = lend_join, .destroy = destroy_join};
    struct join *join = stream_new(&type, sizeof *join + count * sizeof *join->parts, 0, error);
    if (!join)
        return NULL;
    join->count = count;
    for (size_t i = 0; i < count; i++) {
        join->parts[i] = (struct join_part){join->stream.size, stream_retain(parts[i])};
        join->stream.size += parts[i]->size;
        join->stream.footprint += parts[i]->footprint;
    }
    return &join->stream;
}

struct copy {
    struct stream stream;
    uint8_t bytes[];
};

static bool lend_from_copy(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                           struct error *error)
{
    (void)error;
    loan->bytes = bytes_of(((struct copy *)stream)->bytes + offset, wanted);
    return true;
}

struct stream *stream_copy_of(struct bytes bytes, struct error *error)
{
    static const struct stream_type type = {.lend = lend_from_copy};
    struct copy *copy = stream_new(&type, sizeof *copy + bytes.size, bytes.size, error);
    if (!copy)
        return NULL;
    if (bytes.size > 0)
        memcpy(copy->bytes, bytes.data, bytes.size);
    return &copy->stream;
}
