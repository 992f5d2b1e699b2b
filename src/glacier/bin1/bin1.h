/*
 * A BIN1 file is an image of C++ structures, which it does not describe. Little-endian:
 *
 *     "BIN1", u8 zero, u8 alignment, u8 segment count, u8 zero, big-endian u32 data size, u32 zero
 *     the data, with the root at its start
 *     segments: u32 kind, u32 size, u32 count, u32 offsets of pointers, type fields or the like
 *
 * The segment of type fields ends with the type names. Offsets are relative to the data.
 */
#ifndef GLACIER_BIN1_BIN1_H
#define GLACIER_BIN1_BIN1_H

#include "format/document.h"

#define BIN1_NULL UINT64_MAX

enum {
    BIN1_POINTER_SIZE = 8,
    BIN1_RESOURCE_ID_SIZE = 8, /* u32 high, u32 low */
    BIN1_STRING_SIZE = 16,     /* u32 length and flags, padding, pointer */
    BIN1_VARIANT_SIZE = 16,    /* u64 index of a type name, pointer */
    BIN1_ARRAY_SIZE = 24,      /* pointers to the start, the end and the end of capacity */
};

struct bin1 {
    struct bytes data;
    uint8_t *pointer_bits;  /* one for each offset */
    uint8_t *resource_bits; /* the same for resource pointers; NULL if there are none */
    struct bytes *type_names;
    size_t type_count;
    struct document *document;
};

struct bin1_array {
    uint64_t start, end;
    size_t count, item_size;
};

/* Errors go to the document. Call bin1_close even if this fails. */
bool bin1_open(struct bin1 *file, struct document *document);
void bin1_close(struct bin1 *file);

/* Reports a format error at a data offset, and returns false. */
bool bin1_fail(const struct bin1 *file, uint64_t at, const char *cause);

/* Checks that a range lies within the data, and counts it as the document's work. */
bool bin1_visit(struct bin1 *file, uint64_t at, uint64_t size);

bool bin1_is_pointer(const struct bin1 *file, uint64_t at);
bool bin1_is_resource_pointer(const struct bin1 *file, uint64_t at);

/* These check both what is at `at` and what it points to. A pointer must be listed, or null. */
bool bin1_pointer(const struct bin1 *file, uint64_t at, uint64_t *target);
bool bin1_string(struct bin1 *file, uint64_t at, struct bytes *string);
bool bin1_array(struct bin1 *file, uint64_t at, size_t item_size, struct bin1_array *array);
/* A pointer and a u64 size. */
bool bin1_span(struct bin1 *file, uint64_t at, struct bytes *span);

/* For these, `at` must lie in a range that bin1_visit has checked. */
uint64_t bin1_resource_id(const struct bin1 *file, uint64_t at);

static inline uint32_t bin1_u32(const struct bin1 *file, uint64_t at)
{
    return load_u32(file->data.data + at, ORDER_LITTLE);
}

static inline uint64_t bin1_u64(const struct bin1 *file, uint64_t at)
{
    return load_u64(file->data.data + at, ORDER_LITTLE);
}

#endif
