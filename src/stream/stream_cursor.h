/* A cursor over a stream. It holds one window at a time, and reads nothing that it skips. */
#ifndef STREAM_STREAM_CURSOR_H
#define STREAM_STREAM_CURSOR_H

#include "base/cursor.h"
#include "stream/stream.h"

struct stream_cursor {
    struct cursor cursor;
    struct stream *stream;
    struct loan loan;
    uint64_t loan_offset;
    size_t window_size;
};

/* Covers the whole stream; narrow it with cursor_reset. Returns the cursor to read from. */
struct cursor *stream_cursor_open(struct stream_cursor *self, struct stream *stream,
                                  enum byte_order order, struct error *error);
void stream_cursor_close(struct stream_cursor *self);

#endif
