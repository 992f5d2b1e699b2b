/*
 * A LOCR, little-endian:
 *
 *     a zero byte, except in HITMAN 1
 *     u32 offset of each language, all ones if it is absent; they end where the first one begins
 *     each language: u32 count, and for each string u32 key, u32 size, encrypted text, a zero byte
 */
#ifndef GLACIER_DOCUMENTS_STRING_TABLE_H
#define GLACIER_DOCUMENTS_STRING_TABLE_H

#include "base/cursor.h"
#include "glacier/documents/cipher.h"
#include "glacier/documents/languages.h"

struct string_table {
    struct languages languages;
    enum cipher cipher;
    uint32_t offsets[MOST_SLOTS];
    struct cursor in;
    size_t strings_left;
    struct buffer scratch;
};

struct stored_string {
    uint32_t key;
    struct bytes encrypted;
};

/* Checks the whole layout, so that nothing after it can fail. Close it in either case. */
bool string_table_open(struct string_table *table, struct bytes bytes, struct error *error);
void string_table_close(struct string_table *table);

/* Goes to the start of a language. False if it is absent. */
bool string_table_enter(struct string_table *table, size_t slot);
/* False after the language's last string. */
bool string_table_next(struct string_table *table, struct stored_string *string);
/* The text lasts until the next call. */
struct bytes string_table_text(struct string_table *table, const struct stored_string *string);

#endif
