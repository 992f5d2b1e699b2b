/* What the JSON views of resources share. */
#ifndef GLACIER_RESOURCE_JSON_H
#define GLACIER_RESOURCE_JSON_H

#include "format/document.h"
#include "glacier/meta/references.h"

#define NO_REFERENCE UINT32_MAX

/* The `name` of most of their readers. */
#define RESOURCE_FORMAT "Glacier resource"

/* resource_read_references, but a damaged .meta only sets their `fault`. */
bool resource_read_references_leniently(const struct subject *subject,
                                        struct references *references, struct error *error);
extern const struct parser lenient_references_parser;

/* Defines the reader of a type. `filter` is its `accepts_name`, and the rest are its views. */
#define RESOURCE_READER_WITH(symbol, extension, filter, ...) \
    const struct reader symbol = {                           \
        .name = RESOURCE_FORMAT,                             \
        .games = FROM_HITMAN,                                \
        .extensions = EXTENSIONS(extension),                 \
        .accepts_name = (filter),                            \
        .parser = &lenient_references_parser,                \
        .views = VIEWS(__VA_ARGS__),                         \
    }

/* The same where the one view is JSON. */
#define RESOURCE_READER(symbol, writer, filter, extension) \
    RESOURCE_READER_WITH(symbol, extension, filter, {".json", LIST_JSON, .write = (writer)})

/* Begins an object as HMLanguages does: with the resource's own path or id under "hash". */
void resource_json_begin(const struct document *document);

/*
 * Writes the whole view as an object, with document_put_parts. A damaged .meta, which
 * lenient_references_parser lets pass, is its "error" if the resource itself has none.
 */
void resource_json_write(struct document *document, document_writer *const *parts, size_t count);

/* The same for a list of parts, in place. */
#define RESOURCE_JSON_WRITE(document, ...)                                 \
    resource_json_write(document, (document_writer *const[]){__VA_ARGS__}, \
                        sizeof((document_writer *const[]){__VA_ARGS__}) /  \
                            sizeof(document_writer *))

/*
 * Needs the references as the document's `parsed`. Writes null for none, and {"$reference": N} if
 * no .meta lists it.
 */
void resource_json_reference(const struct document *document, uint32_t index);
void resource_json_put_reference(const struct document *document, const char *key, uint32_t index);

/* Writes a bone's "parent" by name, or null for -1. */
void resource_json_put_parent(struct json *json, const struct key_set *bones, int32_t parent);

/* Writes "$murmur3" for two runs of bytes that no key shows, so that diff sees them change. */
void resource_json_put_digest(struct document *document, struct bytes first, struct bytes second);

#endif
