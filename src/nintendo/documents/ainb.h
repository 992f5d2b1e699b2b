/*
 * AINB, a graph of the nodes that make up an actor's behaviour or a level's logic. Little-endian.
 * A header of counts and offsets is followed by the commands, which are entry points, and the
 * nodes. A string is a u32 offset into one pool. Parameters are kept in an array for each kind,
 * of which a node owns a run.
 */
#ifndef NINTENDO_DOCUMENTS_AINB_H
#define NINTENDO_DOCUMENTS_AINB_H

#include "format/document.h"

/* Where the header has each u32. */
enum ainb_field {
    AINB_VERSION = 0x04,
    AINB_NAME = 0x08,
    AINB_COMMAND_COUNT = 0x0C,
    AINB_NODE_COUNT = 0x10,
    AINB_BLACKBOARD = 0x20,
    AINB_STRINGS = 0x24,
    AINB_PROPERTIES = 0x2C,
    AINB_INPUTS_AND_OUTPUTS = 0x34,
    AINB_SOURCES = 0x38,
    AINB_ATTACHMENTS = 0x3C,
    AINB_ATTACHMENT_INDICES = 0x40,
    AINB_QUERIES = 0x4C,
    AINB_MODULES = 0x5C,
    AINB_CATEGORY = 0x60,
    AINB_HEADER_SIZE = 0x74,
};

enum ainb_version {
    AINB_SPLATOON_3 = 0x404, /* has no hashes of names */
    AINB_TEARS = 0x407,
    AINB_WITH_UNSIGNED = 0x408, /* has one more kind on the blackboard */
};

static inline struct bytes ainb_string(const struct document *document, uint32_t offset)
{
    return document_string(document, (uint64_t)document_u32(document, AINB_STRINGS) + offset);
}

/* A cursor at record `index` of the array that a field of the header locates. */
static inline struct cursor ainb_record(const struct document *document, enum ainb_field array,
                                        uint64_t index, size_t record_size)
{
    return document_at(document, document_u32(document, array) + index * record_size);
}

/* Reads a string, and writes it under `key`. */
static inline void ainb_put_string(const struct document *document, const char *key,
                                   struct cursor *in)
{
    json_put_text(document->json, key, ainb_string(document, cursor_u32(in)));
}

/* Each writes its key and its value, from the runs whose first indices and counts are at `runs`. */
void ainb_put_properties(const struct document *document, uint64_t runs);
void ainb_put_inputs_and_outputs(const struct document *document, uint64_t runs);

void ainb_put_blackboard(const struct document *document);

#endif
