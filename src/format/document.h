/*
 * A document held whole in memory while a view of it is written.
 *
 * Such formats are full of offsets, so a writer has many cursors, which all report to one error. It
 * reads straight down, and its loops poll `document_ok`. That also bounds the work, which offsets
 * to shared parts could otherwise multiply without end.
 */
#ifndef FORMAT_DOCUMENT_H
#define FORMAT_DOCUMENT_H

#include "base/cursor.h"
#include "format/reader.h"

struct document {
    const struct subject *subject;
    const void *parsed; /* from the reader's parser, if it has one */
    struct bytes file;
    enum byte_order order; /* little-endian until the writer knows better */
    struct error *error;
    struct json *json; /* NULL for a text view */
    struct buffer *out;
    size_t work;      /* bytes that a writer went through without writing them */
    size_t allowance; /* for that and the output together */
};

typedef void document_writer(struct document *document);

/* Fills in a document that has its `subject`, `error` and `out`. Return the loan also on failure.
 */
bool document_load(struct document *document, struct loan *loan);

/* Runs the `write` of the subject's view. */
bool document_write(const struct subject *subject, struct json *json, struct buffer *out,
                    struct error *error);

/* For the `list` of a text_source: loads the document, and runs `list` on it. */
bool document_list_text(const struct subject *subject,
                        void (*list)(struct document *document, struct text_sink *sink),
                        struct text_sink *sink, struct error *error);

/* For a view's `open`: the part of the document that `find` returns. NULL if that is empty. */
struct stream *document_open_part(const struct subject *subject,
                                  struct bytes (*find)(struct document *document),
                                  struct error *error);

/* Lets `writer` treat `part` as a document of its own. */
void document_write_part(const struct document *document, struct bytes part,
                         document_writer *writer);

/* Reports a document that has used up its allowance, and returns false. */
bool document_overflow(const struct document *document);

static inline bool document_ok(const struct document *document)
{
    if (document->error->code != 0 || document->out->failed)
        return false;
    return document->out->size + document->work <= document->allowance ||
           document_overflow(document);
}

/* Reports a range that is not within the file, and returns NULL. */
const uint8_t *document_overrun(const struct document *document, uint64_t offset, uint64_t size);

/* For hot loops: `size` bytes at `offset`, or NULL. */
static inline const uint8_t *document_span(const struct document *document, uint64_t offset,
                                           uint64_t size)
{
    return range_fits(offset, size, document->file.size) ? document->file.data + offset
                                                         : document_overrun(document, offset, size);
}

static inline struct cursor document_at(const struct document *document, uint64_t offset)
{
    struct cursor in = cursor_over(document->file, document->order, document->error);
    if (offset <= document->file.size) {
        in.next += offset;
        return in;
    }
    document_overrun(document, offset, 0);
    in.failed = true;
    in.window_end = in.next;
    return in;
}

static inline uint32_t document_u32(const struct document *document, uint64_t offset)
{
    const uint8_t *at = document_span(document, offset, 4);
    return at ? load_u32(at, document->order) : 0;
}

/* Text up to a NUL. Empty after a failure. */
struct bytes document_string(const struct document *document, uint64_t offset);

/* Writes `count` floats as an array on one line. */
void document_write_vector(struct json *json, struct cursor *in, size_t count);

enum {
    HASH_TEXT_SIZE = 2 + 2 * sizeof(uint64_t),
};

/* How a name known only by its hash is shown: 0x, and two digits for each of `width` bytes. */
struct bytes document_hash_text(uint64_t hash, size_t width, char storage[HASH_TEXT_SIZE]);

#endif
