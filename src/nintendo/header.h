/*
 * The JSON of a document with a header: "format", "size" and the header's fields, which stay when
 * the body cannot be decoded.
 */
#ifndef NINTENDO_HEADER_H
#define NINTENDO_HEADER_H

#include "format/document_errors.h"
#include "format/record.h"

/* All but `format` may be left out. */
struct header {
    const char *format;
    uint8_t mark_offset; /* of the byte-order mark, which sets the document's order */
    const struct record_field *fields;
    document_writer *put_version;
    /* What lies elsewhere, such as a name, but is kept like the header. */
    document_writer *put_more;
    document_writer *put_body;
};

void header_write(struct document *document, const struct header *header);

/* Writes "byte_order", and sets the document's. */
void header_put_order(struct document *document, enum byte_order order);

/* For a reader with a magic: a header has a zero byte, unlike text that starts alike. */
bool header_probe(struct bytes head, uint64_t size);

#endif
