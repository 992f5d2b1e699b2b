/*
 * A run of bytes of known size that can be read anywhere, from any thread: a file, a slice of
 * another stream, a table of compressed blocks. Streams are immutable and reference-counted.
 */
#ifndef STREAM_STREAM_H
#define STREAM_STREAM_H

#include <stdatomic.h>

#include "base/bytes.h"
#include "base/error.h"

struct stream;

/* Bytes that stay valid until loan_return, and while their stream lives. Starts zeroed. */
struct loan {
    struct bytes bytes;
    struct cache_entry *pin;
    void *copy;
};

/* A kind of stream gives `read`, `lend` or both. Ranges are checked before they get here. */
struct stream_type {
    bool (*read)(struct stream *stream, uint64_t offset, void *to, size_t size,
                 struct error *error);
    /* Lends what is at hand from `offset` on: at least one byte, and no more than `wanted`. */
    bool (*lend)(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                 struct error *error);
    /* Optional: the first `size` bytes, at less cost than a read. False: they must be read. */
    bool (*peek)(struct stream *stream, void *to, size_t size);
    /* Optional: evicts the cached blocks that end within the range. */
    void (*evict)(struct stream *stream, uint64_t offset, uint64_t size);
    /* Releases what the stream holds, but not the stream itself. Optional. */
    void (*destroy)(struct stream *stream);
};

/* The first member of each kind's own struct. */
struct stream {
    const struct stream_type *type;
    uint64_t size;
    size_t footprint; /* heap bytes that it holds outside the cache */
    atomic_uint references;
    bool is_cached;          /* what it lends stays in the cache, so reading ahead pays */
    bool is_sniffed_by_peek; /* any read costs as much as reading all of it */
};

/* Allocates a zeroed struct of `struct_size` bytes that starts with a stream. */
void *stream_new(const struct stream_type *type, size_t struct_size, uint64_t size,
                 struct error *error);
struct stream *stream_retain(struct stream *stream);
/* Accepts NULL. */
void stream_release(struct stream *stream);

/* Before a local stream pointer: releases it when it goes out of scope. */
#define SCOPED_STREAM SCOPED(stream_release_pointer)
static inline void stream_release_pointer(struct stream **stream)
{
    stream_release(*stream);
}

/* Whether the range lies within the stream. If not, that is a format error. */
bool stream_has_range(const struct stream *stream, uint64_t offset, uint64_t size,
                      struct error *error);

/* All of the range, or an error. */
bool stream_read(struct stream *stream, uint64_t offset, void *to, size_t size,
                 struct error *error);

/*
 * The first `size` bytes, decompressing little more than those. Damage further on goes unnoticed,
 * so they may decide what is listed, but must never be served.
 */
bool stream_peek(struct stream *stream, void *to, size_t size, struct error *error);

/* The start of the range, as much as needs no joining. `wanted` is not 0. */
bool stream_lend(struct stream *stream, uint64_t offset, size_t wanted, struct loan *loan,
                 struct error *error);

/* The whole range in one piece, copied only if it must be. At most MAX_BLOCK_SIZE. */
bool stream_borrow(struct stream *stream, uint64_t offset, uint64_t size, struct loan *loan,
                   struct error *error);
bool stream_borrow_all(struct stream *stream, struct loan *loan, struct error *error);

/* A hint that a reader has passed the range, which lies within the stream, and will not be back. */
static inline void stream_evict(struct stream *stream, uint64_t offset, uint64_t size)
{
    if (stream->type->evict && size > 0)
        stream->type->evict(stream, offset, size);
}

/*
 * For a stream made of parts: the last one that starts at or before `offset`, which passes over
 * empty ones. Each part is a struct of `part_size` bytes whose first member is its uint64_t start.
 */
size_t stream_find_part(const void *parts, size_t count, size_t part_size, uint64_t offset);

/* Leaves the loan zeroed, and accepts one that is. */
void loan_return(struct loan *loan);

#endif
