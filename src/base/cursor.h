/*
 * Reads values from a bounded range, and remembers its first failure. After one, every read gives
 * zeros or nothing, so a parser reads straight down and checks `cursor_ok` once.
 *
 * A cursor covers memory, or a stream a window at a time (stream/stream_cursor.h). In the second
 * case the bytes that it hands out last only until its next read.
 */
#ifndef BASE_CURSOR_H
#define BASE_CURSOR_H

#include "base/bytes.h"
#include "base/error.h"

struct cursor {
    const uint8_t *next, *window_end, *window;
    uint64_t window_offset; /* the position of `window` */
    uint64_t end;           /* the position that reads may not pass */
    enum byte_order order;
    bool failed;
    struct error *error;
    struct bytes memory;
    /* Finds at least `size` bytes that start at `offset`. NULL for a cursor over memory. */
    bool (*fetch)(struct cursor *cursor, uint64_t offset, size_t size, struct bytes *window);
};

/* Positions count from the start of `bytes`. Failures are stored in `error`. */
static inline struct cursor cursor_over(struct bytes bytes, enum byte_order order,
                                        struct error *error)
{
    const uint8_t *start = bytes.size > 0 ? bytes.data : (const uint8_t *)"";
    return (struct cursor){
        start, start + bytes.size, start, 0, bytes.size, order, false, error, bytes, NULL};
}

static inline bool cursor_ok(const struct cursor *cursor)
{
    return !cursor->failed;
}

static inline uint64_t cursor_offset(const struct cursor *cursor)
{
    return cursor->window_offset + (uint64_t)(cursor->next - cursor->window);
}

static inline uint64_t cursor_remaining(const struct cursor *cursor)
{
    return cursor->failed ? 0 : cursor->end - cursor_offset(cursor);
}

/* Records a format error at the current position, and returns false. */
bool cursor_fail(struct cursor *cursor, const char *format, ...) PRINTF_LIKE(2);

/* Forgets a failure and its error, and covers `offset` up to `end` instead. */
void cursor_reset(struct cursor *cursor, uint64_t offset, uint64_t end);

void cursor_seek_beyond_window(struct cursor *cursor, uint64_t offset);
void cursor_skip_beyond_window(struct cursor *cursor, uint64_t size);

/* Moving reads nothing. */
static inline void cursor_seek(struct cursor *cursor, uint64_t offset)
{
    uint64_t within = offset - cursor->window_offset;
    if (!cursor->failed && within <= (uint64_t)(cursor->window_end - cursor->window))
        cursor->next = cursor->window + within;
    else
        cursor_seek_beyond_window(cursor, offset);
}

static inline void cursor_skip(struct cursor *cursor, uint64_t size)
{
    if (size <= (uint64_t)(cursor->window_end - cursor->next))
        cursor->next += size;
    else
        cursor_skip_beyond_window(cursor, size);
}

void cursor_align(struct cursor *cursor, unsigned alignment);

/*
 * `count` if that many items of at least `item_size` bytes can still follow; else fails and gives
 * 0. Every count from a file goes through here before it sizes an allocation or a loop.
 */
size_t cursor_count(struct cursor *cursor, uint64_t count, uint64_t item_size, const char *items);

const uint8_t *cursor_take_beyond_window(struct cursor *cursor, uint64_t size);

/* The next `size` bytes, or NULL. */
static inline const uint8_t *cursor_take(struct cursor *cursor, uint64_t size)
{
    if (size > (uint64_t)(cursor->window_end - cursor->next))
        return cursor_take_beyond_window(cursor, size);
    const uint8_t *at = cursor->next;
    cursor->next += size;
    return at;
}

/* The same, but empty after a failure. */
static inline struct bytes cursor_bytes(struct cursor *cursor, uint64_t size)
{
    const uint8_t *at = cursor_take(cursor, size);
    return at ? bytes_of(at, (size_t)size) : bytes_of("", 0);
}

/* As many of the next `size` bytes as are at hand: at least one, unless it fails. */
struct bytes cursor_piece(struct cursor *cursor, uint64_t size);

/* cursor_bytes for a string whose length a file declares, within MAX_STRING_SIZE. */
struct bytes cursor_text(struct cursor *cursor, uint64_t size);

void cursor_copy(struct cursor *cursor, void *to, size_t size);

/* Text up to a NUL, which is consumed and left out. Only for a cursor over memory. */
struct bytes cursor_string(struct cursor *cursor);

static inline uint8_t cursor_u8(struct cursor *cursor)
{
    const uint8_t *at = cursor_take(cursor, 1);
    return at ? *at : 0;
}

static inline uint16_t cursor_u16(struct cursor *cursor)
{
    const uint8_t *at = cursor_take(cursor, 2);
    return at ? load_u16(at, cursor->order) : 0;
}

static inline uint32_t cursor_u32(struct cursor *cursor)
{
    const uint8_t *at = cursor_take(cursor, 4);
    return at ? load_u32(at, cursor->order) : 0;
}

static inline uint64_t cursor_u64(struct cursor *cursor)
{
    const uint8_t *at = cursor_take(cursor, 8);
    return at ? load_u64(at, cursor->order) : 0;
}

/* A seek and a read. */
static inline uint16_t cursor_u16_at(struct cursor *cursor, uint64_t offset)
{
    cursor_seek(cursor, offset);
    return cursor_u16(cursor);
}

static inline uint32_t cursor_u32_at(struct cursor *cursor, uint64_t offset)
{
    cursor_seek(cursor, offset);
    return cursor_u32(cursor);
}

/* An integer of 1 to 8 bytes. */
uint64_t cursor_unsigned(struct cursor *cursor, unsigned width);
int64_t cursor_signed(struct cursor *cursor, unsigned width);

static inline float cursor_f32(struct cursor *cursor)
{
    uint32_t bits = cursor_u32(cursor);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double cursor_f64(struct cursor *cursor)
{
    uint64_t bits = cursor_u64(cursor);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
