#include "format/document.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "stream/compose.h"
#include "text/text.h"

#define MIN_ALLOWANCE (8 * MIB)

enum {
    ALLOWANCE_PER_BYTE = 64,
};

static void set_file(struct document *document, struct bytes file)
{
    const uint8_t *last = file.size > 0 ? memrchr(file.data, '\0', file.size) : NULL;
    document->file = file;
    document->tail_size = last ? file.size - (size_t)(last + 1 - file.data) : file.size;
}

bool document_load(struct document *document, struct loan *loan)
{
    const struct reader *reader = document->subject->reader;
    if (!stream_borrow_all(document->subject->content, loan, document->error))
        return false;
    if (reader->parser && !(document->parsed = context_parsed(document->subject, document->error)))
        return false;
    set_file(document, loan->bytes);
    document->allowance =
        MIN_ALLOWANCE +
        ALLOWANCE_PER_BYTE * MIN(loan->bytes.size, MAX_VIEW_SIZE / ALLOWANCE_PER_BYTE);
    return !reader->magic || bytes_start_with(document->file, reader->magic) ||
           format_error(document->error, 0, "this is not %s: it does not start with \"%s\"",
                        reader->name, reader->magic);
}

static bool run(struct document document, document_writer *writer)
{
    SCOPED(loan_return) struct loan loan = {0};
    if (document_load(&document, &loan))
        writer(&document);
    return document.error->code == 0;
}

bool document_write(const struct subject *subject, struct json *json, struct buffer *out,
                    struct error *error)
{
    return run((struct document){.subject = subject, .error = error, .json = json, .out = out},
               subject->view->write);
}

bool document_run(const struct subject *subject, document_writer *writer, struct json *json,
                  struct error *error)
{
    return run(
        (struct document){.subject = subject, .error = error, .json = json, .out = json->out},
        writer);
}

bool document_run_for_references(const struct subject *subject, document_writer *writer,
                                 struct reference_sink *sink, struct error *error)
{
    struct reference self = {bytes_of_string(subject->name), .kind = REFERENCE_BY_PATH};
    if (!sink->self(sink, &self))
        return true;
    SCOPED(buffer_free) struct buffer out = buffer_empty(MAX_VIEW_SIZE);
    struct json json = json_writer(&out);
    struct document document = {
        .subject = subject, .error = error, .json = &json, .out = &out, .sink = sink};
    return run(document, writer) && buffer_check(&out, error);
}

bool document_list_references(const struct subject *subject, struct reference_sink *sink,
                              struct error *error)
{
    return document_run_for_references(subject, subject->view->write, sink, error);
}

bool document_list_text(const struct subject *subject,
                        void (*list)(struct document *document, struct text_sink *sink),
                        struct text_sink *sink, struct error *error)
{
    struct buffer no_output = buffer_empty(0);
    struct document document = {.subject = subject, .error = error, .out = &no_output};
    SCOPED(loan_return) struct loan loan = {0};
    if (document_load(&document, &loan))
        list(&document, sink);
    return error->code == 0;
}

struct stream *document_open_part(const struct subject *subject,
                                  struct bytes (*find)(struct document *document),
                                  struct error *error)
{
    struct buffer no_output = buffer_empty(0);
    struct document document = {.subject = subject, .error = error, .out = &no_output};
    SCOPED(loan_return) struct loan loan = {0};
    struct bytes part = document_load(&document, &loan) ? find(&document) : bytes_of("", 0);
    if (part.size == 0)
        return NULL;
    return stream_slice(subject->content, (uint64_t)(part.data - loan.bytes.data), part.size,
                        error);
}

void document_write_part(const struct document *document, struct bytes part,
                         document_writer *writer)
{
    struct document inner = *document;
    set_file(&inner, part);
    inner.order = ORDER_LITTLE;
    writer(&inner);
}

bool document_overflow(const struct document *document)
{
    return format_error(document->error, NO_OFFSET,
                        "its shared parts expand past the limit of %zu MiB for a file of this size",
                        document->allowance / MIB);
}

const uint8_t *document_overrun(const struct document *document, uint64_t offset, uint64_t size)
{
    format_error(document->error, offset,
                 "the data ends early: it has %zu bytes, and %" PRIu64 " are needed",
                 document->file.size, offset + size);
    if (offset > document->file.size)
        error_remedy(document->error, "it is cut short, or an offset in it is damaged");
    return NULL;
}

size_t document_count(struct document *document, uint64_t offset, uint64_t count,
                      uint64_t item_size, const char *items)
{
    if (count == 0)
        return 0;
    struct cursor in = document_at(document, offset);
    size_t checked = cursor_count(&in, count, item_size, items);
    document->work += checked;
    return checked;
}

struct bytes document_bytes(const struct document *document, uint64_t offset, uint64_t size)
{
    const uint8_t *at = document_span(document, offset, size);
    return at ? bytes_of(at, (size_t)size) : bytes_of("", 0);
}

struct bytes document_string(const struct document *document, uint64_t offset)
{
    const uint8_t *start = document_span(document, offset, 1);
    size_t limit = document->file.size - document->tail_size;
    const uint8_t *end = offset < limit ? memchr(start, '\0', limit - (size_t)offset) : NULL;
    if (end)
        return bytes_of(start, (size_t)(end - start));
    format_error(document->error, offset, "a string has no end");
    return bytes_of("", 0);
}

struct bytes document_padded_string(const struct document *document, uint64_t offset, size_t size)
{
    struct bytes field = document_bytes(document, offset, size);
    return bytes_of(field.data, strnlen((const char *)field.data, field.size));
}

bool document_expect(const struct document *document, uint64_t offset, const char *tag,
                     const char *what)
{
    return bytes_start_with(document_bytes(document, offset, strlen(tag)), tag) ||
           format_error(document->error, offset, "%s does not start with \"%s\"", what, tag);
}

void document_claim_key(struct document *document, struct key_set *set, struct bytes key)
{
    document->work += 1 + key.size;
    key_set_claim(set, key);
}

void document_put_vector(const struct document *document, const char *key, uint64_t offset,
                         size_t count)
{
    struct cursor in = document_at(document, offset);
    json_key(document->json, key);
    document_write_vector(document->json, &in, count);
}

void document_write_vector(struct json *json, struct cursor *in, size_t count)
{
    json_begin_line_array(json);
    for (size_t i = 0; i < count; i++) {
        json_float(json, cursor_f32(in));
        json_note_type(json, JSON_FLOAT);
    }
    json_end_array(json);
}

struct bytes document_hash_text(uint64_t hash, size_t width, char storage[HASH_TEXT_SIZE])
{
    uint8_t digits[sizeof hash];
    store_u64(digits, hash, ORDER_BIG);
    text_write_hex(mempcpy(storage, "0x", 2), digits + sizeof digits - width, width);
    return bytes_of(storage, 2 + 2 * width);
}

void document_write_hash(struct json *json, uint64_t hash, size_t width)
{
    char storage[HASH_TEXT_SIZE];
    json_text(json, document_hash_text(hash, width, storage));
}
