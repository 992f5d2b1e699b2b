/* A resource in memory, while its JSON view is written. */
#ifndef GLACIER_DOCUMENTS_RESOURCE_JSON_H
#define GLACIER_DOCUMENTS_RESOURCE_JSON_H

#include "base/cursor.h"
#include "glacier/meta/references.h"

#define NO_REFERENCE UINT32_MAX

struct document {
    struct context *context;
    const char *name;
    struct bytes bytes;
    struct references references;         /* only for the types that use them */
    const struct bin1_type *const *roots; /* for BIN1: the layouts to try, if any is known */
    struct json *json;
    struct error *error;
};

struct cursor document_cursor(const struct document *document);

/* Begins an object as HMLanguages does: with the resource's own path or id under "hash". */
void document_begin(const struct document *document);

/* Writes the resource at that index: null for none, {"$reference": N} if no .meta says which. */
void document_write_reference(const struct document *document, uint32_t index);
void document_put_reference(const struct document *document, const char *key, uint32_t index);

/* One writer for each layout. document_reader.c says which types have it. */
bool bin1_write(const struct document *document);
bool dialogue_event_write(const struct document *document);
bool game_data_write_json(const struct document *document);
bool dialogue_write_languages(const struct document *document);
bool line_write(const struct document *document);
bool game_data_write_online(const struct document *document);
bool game_data_write_references(const struct document *document);
bool dialogue_write_tags(const struct document *document);
bool locr_write_json(const struct document *document);
bool video_write(const struct document *document);

/* The .txt of a LOCR. */
bool locr_write_lines(const struct subject *subject, struct buffer *out, struct error *error);

#endif
