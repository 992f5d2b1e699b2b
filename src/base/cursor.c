#include "base/cursor.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"

static void set_window(struct cursor *cursor, uint64_t offset, struct bytes window)
{
    cursor->window = cursor->next = window.size > 0 ? window.data : (const uint8_t *)"";
    cursor->window_end = cursor->window + MIN(window.size, cursor->end - offset);
    cursor->window_offset = offset;
}

static void move_to(struct cursor *cursor, uint64_t offset)
{
    struct bytes window = {0};
    if (offset < cursor->memory.size)
        window = bytes_of(cursor->memory.data + offset, cursor->memory.size - (size_t)offset);
    set_window(cursor, offset, window);
}

static bool stop(struct cursor *cursor)
{
    cursor->failed = true;
    cursor->window_end = cursor->next;
    return false;
}

bool cursor_fail(struct cursor *cursor, const char *format, ...)
{
    if (cursor->failed)
        return false;
    char cause[ERROR_PART_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    format_error(cursor->error, cursor_offset(cursor), "%s", cause);
    return stop(cursor);
}

void cursor_reset(struct cursor *cursor, uint64_t offset, uint64_t end)
{
    if (cursor->failed)
        error_clear(cursor->error);
    cursor->failed = false;
    cursor->end = cursor->fetch ? end : MIN(end, cursor->memory.size);
    move_to(cursor, MIN(offset, cursor->end));
}

void cursor_seek_beyond_window(struct cursor *cursor, uint64_t offset)
{
    if (cursor->failed)
        return;
    if (offset > cursor->end)
        cursor_fail(cursor, "position %" PRIu64 " is past the end, %" PRIu64, offset, cursor->end);
    else
        move_to(cursor, offset);
}

static bool has_room(struct cursor *cursor, uint64_t size)
{
    if (cursor->failed)
        return false;
    return size <= cursor_remaining(cursor) ||
           cursor_fail(cursor, "the data ends early: %" PRIu64 " bytes needed, %" PRIu64 " left",
                       size, cursor_remaining(cursor));
}

void cursor_skip_beyond_window(struct cursor *cursor, uint64_t size)
{
    if (has_room(cursor, size))
        cursor_seek(cursor, cursor_offset(cursor) + size);
}

void cursor_align(struct cursor *cursor, unsigned alignment)
{
    cursor_skip(cursor, (alignment - cursor_offset(cursor) % alignment) % alignment);
}

size_t cursor_count(struct cursor *cursor, uint64_t count, uint64_t item_size, const char *items)
{
    uint64_t needed;
    if (!__builtin_mul_overflow(count, MAX(item_size, 1), &needed) &&
        needed <= cursor_remaining(cursor))
        return (size_t)count;
    cursor_fail(cursor, "%" PRIu64 " %s cannot fit in the %" PRIu64 " bytes left", count, items,
                cursor_remaining(cursor));
    return 0;
}

const uint8_t *cursor_take_beyond_window(struct cursor *cursor, uint64_t size)
{
    if (!has_room(cursor, size))
        return NULL;
    uint64_t offset = cursor_offset(cursor);
    struct bytes window = {0};
    bool fetched = cursor->fetch(cursor, offset, (size_t)size, &window);
    set_window(cursor, offset, window);
    if (!fetched) {
        stop(cursor);
        return NULL;
    }
    cursor->next += size;
    return cursor->window;
}

struct bytes cursor_piece(struct cursor *cursor, uint64_t size)
{
    if (!has_room(cursor, size) || !cursor_take(cursor, 1))
        return bytes_of("", 0);
    cursor->next--;
    return cursor_bytes(cursor, MIN(size, (uint64_t)(cursor->window_end - cursor->next)));
}

struct bytes cursor_text(struct cursor *cursor, uint64_t size)
{
    if (has_room(cursor, size) && size > MAX_STRING_SIZE)
        cursor_fail(cursor, "a string of %" PRIu64 " bytes passes the limit of %zu MiB", size,
                    MAX_STRING_SIZE / MIB);
    return cursor_bytes(cursor, size);
}

void cursor_copy(struct cursor *cursor, void *to, size_t size)
{
    const uint8_t *at = cursor_take(cursor, size);
    if (at)
        memcpy(to, at, size);
    else
        memset(to, 0, size);
}

struct bytes cursor_string(struct cursor *cursor)
{
    const uint8_t *end = memchr(cursor->next, '\0', (size_t)(cursor->window_end - cursor->next));
    if (!end) {
        cursor_fail(cursor, "a string has no end");
        return bytes_of("", 0);
    }
    struct bytes string = bytes_of(cursor->next, (size_t)(end - cursor->next));
    cursor->next = end + 1;
    return string;
}

uint64_t cursor_unsigned(struct cursor *cursor, unsigned width)
{
    if (width == 4)
        return cursor_u32(cursor);
    const uint8_t *at = cursor_take(cursor, width);
    uint64_t value = 0;
    for (unsigned i = 0; at && i < width; i++)
        value = value << 8 | at[cursor->order == ORDER_BIG ? i : width - 1 - i];
    return value;
}

int64_t cursor_signed(struct cursor *cursor, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (8 * width - 1);
    return (int64_t)((cursor_unsigned(cursor, width) ^ sign) - sign);
}
