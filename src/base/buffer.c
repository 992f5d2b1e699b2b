#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"

struct buffer buffer_empty(size_t limit)
{
    return (struct buffer){.limit = limit};
}

struct buffer buffer_over(void *storage, size_t capacity, size_t limit)
{
    return (struct buffer){.data = storage, .capacity = MIN(capacity, limit), .limit = limit};
}

void buffer_free(struct buffer *buffer)
{
    if (buffer->on_heap)
        free(buffer->data);
    *buffer = buffer_empty(buffer->limit);
}

static bool fail(struct buffer *buffer, bool over_limit)
{
    buffer->failed = true;
    buffer->over_limit = over_limit;
    buffer->capacity = buffer->size; /* sends every later append here */
    return false;
}

bool buffer_grow(struct buffer *buffer, size_t extra)
{
    if (buffer->failed)
        return false;
    if (extra >= buffer->limit - buffer->size)
        return fail(buffer, true);
    size_t doubled = MAX(2 * buffer->capacity, 256);
    size_t capacity = MIN(MAX(buffer->size + extra + 1, doubled), buffer->limit);
    uint8_t *data = memory_resize(buffer->on_heap ? buffer->data : NULL, capacity);
    if (!data)
        return fail(buffer, false);
    if (!buffer->on_heap && buffer->size > 0)
        memcpy(data, buffer->data, buffer->size);
    buffer->data = data;
    buffer->capacity = capacity;
    buffer->on_heap = true;
    return true;
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    uint8_t *at = length > 0 ? buffer_reserve(buffer, (size_t)length) : NULL;
    if (!at)
        return;
    va_start(args, format);
    vsnprintf((char *)at, (size_t)length + 1, format, args);
    va_end(args);
    buffer->size += (size_t)length;
}

const char *buffer_string(struct buffer *buffer)
{
    uint8_t *end = buffer_reserve(buffer, 0);
    if (!end)
        return "";
    *end = '\0';
    return (const char *)buffer->data;
}

void buffer_rewind(struct buffer *buffer, size_t size)
{
    buffer->size = size;
    buffer->failed = false;
    buffer->over_limit = false;
}

bool buffer_check(const struct buffer *buffer, struct error *error)
{
    if (!buffer->failed)
        return true;
    if (!buffer->over_limit)
        return error_no_memory(error);
    return format_error(error, NO_OFFSET, "the result would pass the limit of %zu MiB",
                        buffer->limit / MIB);
}

uint8_t *buffer_detach(struct buffer *buffer)
{
    uint8_t *block =
        buffer->on_heap ? memory_trim(buffer->data, buffer->size) : memory_new(buffer->size);
    if (block && !buffer->on_heap && buffer->size > 0)
        memcpy(block, buffer->data, buffer->size);
    *buffer = buffer_empty(buffer->limit);
    return block;
}
