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
#include "text/key_set.h"

struct document {
    const struct subject *subject;
    const void *parsed; /* from the reader's parser, if it has one */
    struct bytes file;
    size_t tail_size;      /* bytes after the last NUL, where no string can start */
    enum byte_order order; /* little-endian until the writer knows better */
    struct error *error;
    struct json *json; /* NULL for a text view */
    struct buffer *out;
    size_t work;                 /* bytes that a writer went through without writing them */
    size_t allowance;            /* for that and the output together */
    struct reference_sink *sink; /* NULL unless the writer runs for its references */
    bool is_unsupported;         /* the error is no damage; see document_errors.h */
};

typedef void document_writer(struct document *document);

/* Fills in a document that has `subject`, `error` and `out`. Return the loan also on failure. */
bool document_load(struct document *document, struct loan *loan);

/* Runs the `write` of the subject's view. */
bool document_write(const struct subject *subject, struct json *json, struct buffer *out,
                    struct error *error);

/* For a view's `json`: loads the subject, and lets `writer` write to `json`. */
bool document_run(const struct subject *subject, document_writer *writer, struct json *json,
                  struct error *error);

/* For a reference_lister: runs `writer` with a `sink`, and drops its JSON. */
bool document_run_for_references(const struct subject *subject, document_writer *writer,
                                 struct reference_sink *sink, struct error *error);

/* The reference_lister that does so with the `write` of the subject's view. */
bool document_list_references(const struct subject *subject, struct reference_sink *sink,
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

/* Numbers at an offset. Each is 0 after a failure. */
static inline uint8_t document_u8(const struct document *document, uint64_t offset)
{
    const uint8_t *at = document_span(document, offset, 1);
    return at ? *at : 0;
}

static inline uint16_t document_u16(const struct document *document, uint64_t offset)
{
    const uint8_t *at = document_span(document, offset, 2);
    return at ? load_u16(at, document->order) : 0;
}

static inline uint32_t document_u32(const struct document *document, uint64_t offset)
{
    const uint8_t *at = document_span(document, offset, 4);
    return at ? load_u32(at, document->order) : 0;
}

static inline uint64_t document_u64(const struct document *document, uint64_t offset)
{
    const uint8_t *at = document_span(document, offset, 8);
    return at ? load_u64(at, document->order) : 0;
}

static inline float document_f32(const struct document *document, uint64_t offset)
{
    struct cursor in = document_at(document, offset);
    return cursor_f32(&in);
}

/* As cursor_count, for items at `offset`. They count as work. */
size_t document_count(struct document *document, uint64_t offset, uint64_t count,
                      uint64_t item_size, const char *items);

/* These three are empty after a failure. */
struct bytes document_bytes(const struct document *document, uint64_t offset, uint64_t size);
/* Text up to a NUL. */
struct bytes document_string(const struct document *document, uint64_t offset);
/* The same within a field of `size` bytes, which it may fill. */
struct bytes document_padded_string(const struct document *document, uint64_t offset, size_t size);

/* Whether the bytes at `offset` are `tag`. Fails with the name of `what` if not. */
bool document_expect(const struct document *document, uint64_t offset, const char *tag,
                     const char *what);

/* key_set_claim, for a key that is written later or never. It counts as work. */
void document_claim_key(struct document *document, struct key_set *set, struct bytes key);

/* Writes the `count` floats at `offset` under `key`, on one line. */
void document_put_vector(const struct document *document, const char *key, uint64_t offset,
                         size_t count);

/* Writes `count` floats as an array on one line. */
void document_write_vector(struct json *json, struct cursor *in, size_t count);

enum {
    HASH_TEXT_SIZE = 2 + 2 * sizeof(uint64_t),
};

/* How a name known only by its hash is shown: 0x, and two digits for each of `width` bytes. */
struct bytes document_hash_text(uint64_t hash, size_t width, char storage[HASH_TEXT_SIZE]);
void document_write_hash(struct json *json, uint64_t hash, size_t width);

#endif
