/*
 * A LOCR, little-endian:
 *
 *     a zero byte, except in HITMAN 1
 *     u32 offset of each language, all ones if it is absent; they end where the first one begins
 *     each language: u32 count, and for each string u32 key, u32 size, encrypted text, a zero byte
 */
#ifndef GLACIER_DOCUMENTS_LOCR_H
#define GLACIER_DOCUMENTS_LOCR_H

#include "base/cursor.h"
#include "glacier/documents/languages.h"
#include "glacier/settings/cipher.h"

struct locr {
    struct languages languages;
    enum cipher cipher;
    uint32_t offsets[MAX_SLOTS];
    struct cursor in;
    size_t strings_left;
    struct buffer scratch;
};

struct locr_string {
    uint32_t key;
    struct bytes encrypted;
};

/* Validates the whole file, so later calls cannot fail. Call locr_close even if this fails. */
bool locr_open(struct locr *table, struct bytes bytes, struct error *error);
void locr_close(struct locr *table);

/* Goes to the start of a language. False if it is absent. */
bool locr_seek_language(struct locr *table, size_t slot);
/* False after the language's last string. */
bool locr_next(struct locr *table, struct locr_string *string);
/* Decrypts a string. The result is valid until the next call. */
struct bytes locr_text(struct locr *table, const struct locr_string *string);

#endif
