/*
 * Morpheme's table of names: u32 count, u32 size of the text, and u64 offsets from its start to the
 * u32 ids, to the u32 offsets into the text, and to the text.
 */
#ifndef GLACIER_ANIMATION_STRING_TABLE_H
#define GLACIER_ANIMATION_STRING_TABLE_H

#include "format/document.h"

struct string_table {
    size_t count;
    uint64_t ids, offsets, text;
};

/* It is empty if `at` is 0. */
struct string_table string_table_at(struct document *document, uint64_t at);

uint32_t string_table_id(const struct document *document, const struct string_table *table,
                         size_t number);
struct bytes string_table_name(const struct document *document, const struct string_table *table,
                               size_t number);

#endif
