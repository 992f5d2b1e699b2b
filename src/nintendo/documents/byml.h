/*
 * BYML, a tree of values like JSON's. Versions 1 to 10 share one layout:
 *
 *     "YB" (little-endian) or "BY", u16 version, u32 offsets of the keys, the strings, the root
 *
 * A value is a type byte and a 4-byte slot, which holds the value itself, an index or an offset.
 * A node starts with its type and a 24-bit count:
 *
 *     table       count + 1 offsets from the node's start, the strings
 *     array       the types, padded to 4 bytes, the slots
 *     uniform     one type, padded to 4 bytes, the slots
 *     dictionary  for each entry: u24 index of the key, type, slot
 *     hash map    for each entry: hash, slot; then the types
 *
 * The ordered forms add the order of the source document, which is not read.
 */
#ifndef NINTENDO_DOCUMENTS_BYML_H
#define NINTENDO_DOCUMENTS_BYML_H

#include "format/document.h"

enum byml_type {
    BYML_FIRST_HASH_MAP = 0x20, /* the low four bits give the width of the hashes */
    BYML_LAST_HASH_MAP = 0x3F,
    BYML_STRING = 0xA0,
    BYML_BLOB = 0xA1,
    BYML_ALIGNED_BLOB = 0xA2,
    BYML_ARRAY = 0xC0,
    BYML_DICTIONARY = 0xC1,
    BYML_STRING_TABLE = 0xC2,
    BYML_BLOB_TABLE = 0xC3,
    BYML_ORDERED_DICTIONARY = 0xC4,
    BYML_RELOCATED_TABLE = 0xC5,
    BYML_UNIFORM_ARRAY = 0xC8,
    BYML_BOOL = 0xD0,
    BYML_INT32 = 0xD1,
    BYML_FLOAT = 0xD2,
    BYML_UINT32 = 0xD3,
    BYML_INT64 = 0xD4,
    BYML_UINT64 = 0xD5,
    BYML_DOUBLE = 0xD6,
    BYML_NULL = 0xFF,
};

struct byml_value {
    uint8_t type;
    uint32_t slot;
};

struct byml_table {
    const uint8_t *offsets; /* NULL if the file has no such table */
    uint32_t count;
    uint64_t base;
};

struct byml {
    struct document *document;
    struct byml_table keys, strings, blobs;
    struct byml_value root;
};

enum byml_shape {
    SHAPE_ARRAY,
    SHAPE_DICTIONARY,
    SHAPE_HASH_MAP,
};

/* Any container. Its entries lie within the file. */
struct byml_node {
    enum byml_shape shape;
    uint32_t count;
    const uint8_t *keys, *types, *slots;
    size_t stride; /* of the keys and the slots */
    size_t type_stride;
    size_t key_size;
};

bool byml_probe(struct bytes head, uint64_t size);
bool byml_open(struct byml *byml, struct document *document);

bool byml_is_container(uint8_t type);
bool byml_is_dictionary(uint8_t type);
/* Empty after a failure. */
struct byml_node byml_node(const struct byml *byml, struct byml_value value);

static inline struct byml_value byml_item(const struct byml *byml, const struct byml_node *node,
                                          size_t index)
{
    return (struct byml_value){node->types[index * node->type_stride],
                               load_u32(node->slots + index * node->stride, byml->document->order)};
}

/* The index of a dictionary entry's key, or a hash of at most 8 bytes. */
uint64_t byml_key(const struct byml *byml, const struct byml_node *node, size_t index);

/* The value under `key` if the root is a dictionary that has it, and otherwise a null. */
struct byml_value byml_find(const struct byml *byml, const char *key);

/* These are empty after a failure, which includes a value of another type. */
struct bytes byml_table_string(const struct byml *byml, const struct byml_table *table,
                               uint64_t index);
struct bytes byml_string(const struct byml *byml, struct byml_value value);
struct bytes byml_blob(const struct byml *byml, struct byml_value value);

/* Writes the whole document as JSON. */
void byml_write_json(struct document *document);
/* The same, without these keys of the root. NULL ends them. */
void byml_write_json_without(struct document *document, const char *const *keys);

#endif
