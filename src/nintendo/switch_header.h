/*
 * The header that the formats of the Switch's own libraries share:
 *
 *     8 bytes of magic, u8 micro, u8 minor and u16 major version, byte-order mark, u16 alignment,
 *     u32 offset of the file's name, or 0; at 1C u32 size
 *
 * In them a pointer is a u64 offset in the file, or 0. A name is a pointer to a u16 length and that
 * much text. A dictionary is a search tree that names the elements of a parallel array.
 */
#ifndef NINTENDO_SWITCH_HEADER_H
#define NINTENDO_SWITCH_HEADER_H

#include "format/document.h"

enum {
    SWITCH_MAJOR_VERSION_OFFSET = 10,
    SWITCH_MARK_OFFSET = 12,
    SWITCH_SIZE_OFFSET = 0x1C,
};

void switch_put_version(struct json *json, uint32_t version);

/* `in` covers the file, in its byte order. A file may have no name. */
void switch_header_put_version(struct cursor *in, struct json *json);
void switch_header_put_name(struct cursor *in, struct json *json);

/* The same for a whole document. */
void switch_document_put_version(struct document *document);
void switch_document_put_name(struct document *document);

/* For a document that was decoded: adds "error" if it is shorter than its header says. */
void switch_document_check_size(struct document *document);

/* The name whose pointer is at `offset`. Empty if that is null. */
struct bytes switch_name(const struct document *document, uint64_t offset);

struct switch_dictionary {
    uint64_t offset;
    size_t count;
};

/* The one whose pointer is at `offset`. Empty if that is null. */
struct switch_dictionary switch_dictionary(struct document *document, uint64_t offset);

/* Where the pointer to the name of an element is. */
uint64_t switch_dictionary_name(struct switch_dictionary dictionary, size_t index);

#endif
