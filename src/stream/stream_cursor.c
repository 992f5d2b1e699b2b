#include "stream/stream_cursor.h"

#include "base/bounds.h"
#include "base/memory.h"

/* Windows grow while reading goes straight on, so that a walk over sparse headers stays cheap. */
#define MIN_WINDOW (8 * KIB)
#define MAX_WINDOW (256 * KIB)

static bool load_window(struct stream_cursor *self, uint64_t offset, size_t size)
{
    struct cursor *cursor = &self->cursor;
    bool goes_on = self->loan.bytes.size > 0 &&
                   offset - self->loan_offset <= self->loan.bytes.size + MIN_WINDOW;
    self->window_size = goes_on ? MIN(2 * self->window_size, MAX_WINDOW) : MIN_WINDOW;
    loan_return(&self->loan);
    self->loan_offset = offset;

    if (size < self->window_size) {
        size_t wanted = (size_t)MIN(self->window_size, cursor->end - offset);
        if (!stream_lend(self->stream, offset, wanted, &self->loan, cursor->error))
            return false;
        if (self->loan.bytes.size >= size)
            return true;
        loan_return(&self->loan);
    }
    return stream_borrow(self->stream, offset, size, &self->loan, cursor->error);
}

static bool fetch(struct cursor *cursor, uint64_t offset, size_t size, struct bytes *window)
{
    struct stream_cursor *self = (struct stream_cursor *)cursor;
    bool is_held = offset >= self->loan_offset &&
                   range_fits(offset - self->loan_offset, size, self->loan.bytes.size);
    if (!is_held && !load_window(self, offset, size))
        return false;
    size_t skipped = (size_t)(offset - self->loan_offset);
    *window = bytes_of(self->loan.bytes.data + skipped, self->loan.bytes.size - skipped);
    return true;
}

struct cursor *stream_cursor_open(struct stream_cursor *self, struct stream *stream,
                                  enum byte_order order, struct error *error)
{
    *self = (struct stream_cursor){
        .cursor = cursor_over(bytes_of(NULL, 0), order, error),
        .stream = stream,
    };
    self->cursor.fetch = fetch;
    self->cursor.end = stream->size;
    return &self->cursor;
}

void stream_cursor_close(struct stream_cursor *self)
{
    loan_return(&self->loan);
}
