/*
 * A growing run of bytes with an upper limit. The first append that cannot be made sets `failed`
 * and later ones do nothing, so a writer checks once, at the end.
 */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/bytes.h"
#include "base/error.h"

struct buffer {
    uint8_t *data;
    size_t size;
    size_t capacity;
    size_t limit;
    bool on_heap;
    bool failed;
    bool over_limit; /* why it failed; otherwise memory was short */
};

struct buffer buffer_empty(size_t limit);
/* Uses the caller's `storage` until it outgrows it; with no higher limit, it needs no freeing. */
struct buffer buffer_over(void *storage, size_t capacity, size_t limit);
void buffer_free(struct buffer *buffer);

bool buffer_grow(struct buffer *buffer, size_t extra);

/* Room for `extra` more bytes and a terminator, or NULL. The caller then advances `size`. */
static inline uint8_t *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->size && !buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, const void *data, size_t size)
{
    uint8_t *at = size > 0 ? buffer_reserve(buffer, size) : NULL;
    if (at) {
        memcpy(at, data, size);
        buffer->size += size;
    }
}

static inline void buffer_append_byte(struct buffer *buffer, uint8_t byte)
{
    buffer_append(buffer, &byte, 1);
}

static inline void buffer_append_string(struct buffer *buffer, const char *string)
{
    buffer_append(buffer, string, strlen(string));
}

static inline struct bytes buffer_bytes(const struct buffer *buffer)
{
    return bytes_of(buffer->data, buffer->size);
}

void buffer_printf(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);

/* The content with a terminator that is not counted in `size`; "" after a failure. */
const char *buffer_string(struct buffer *buffer);

/* Goes back to an earlier size, and forgets a failure. */
void buffer_rewind(struct buffer *buffer, size_t size);

/* Whether every append was made. If not, says why in `error`. */
bool buffer_check(const struct buffer *buffer, struct error *error);

/* Hands the content over as a heap block of its exact size, and leaves the buffer empty. */
uint8_t *buffer_detach(struct buffer *buffer);

#endif
