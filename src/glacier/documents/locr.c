#include "glacier/documents/locr.h"

#include "text/text.h"

#define ABSENT UINT32_MAX

enum {
    MIN_STRING_SIZE = 9,
};

bool locr_seek_language(struct locr *table, size_t slot)
{
    if (table->offsets[slot] == ABSENT)
        return false;
    struct cursor *in = &table->in;
    cursor_seek(in, table->offsets[slot]);
    table->strings_left = cursor_count(in, cursor_u32(in), MIN_STRING_SIZE, "strings");
    return true;
}

bool locr_next(struct locr *table, struct locr_string *string)
{
    if (table->strings_left == 0)
        return false;
    table->strings_left--;
    string->key = cursor_u32(&table->in);
    string->encrypted = cursor_bytes(&table->in, cursor_u32(&table->in));
    cursor_skip(&table->in, 1);
    return cursor_ok(&table->in);
}

struct bytes locr_text(struct locr *table, const struct locr_string *string)
{
    return cipher_decrypt(table->cipher, string->encrypted, &table->scratch);
}

static void read_offsets(struct locr *table)
{
    struct cursor *in = &table->in;
    uint64_t end = in->end;
    while (cursor_ok(in) && cursor_offset(in) < end) {
        if (table->languages.count == MAX_SLOTS) {
            cursor_fail(in, "there are more than %d languages", MAX_SLOTS);
            return;
        }
        uint32_t offset = table->offsets[table->languages.count++] = cursor_u32(in);
        if (offset < end)
            end = offset;
    }
}

/* No field marks the early cipher. It is assumed if XTEA does not give valid UTF-8. */
static void check_cipher(struct locr *table, const struct locr_string *string)
{
    bool has_whole_blocks = string->encrypted.size % CIPHER_BLOCK_SIZE == 0;
    if (!table->languages.is_first_game) {
        if (!has_whole_blocks)
            cursor_fail(&table->in, "encrypted text ends within a block");
    } else if (table->cipher == CIPHER_TEXT &&
               (!has_whole_blocks || !utf8_is_valid(locr_text(table, string)))) {
        table->cipher = CIPHER_EARLY_TEXT;
    }
}

bool locr_open(struct locr *table, struct bytes bytes, struct error *error)
{
    *table = (struct locr){
        /* HITMAN 1 starts with an offset, whose low byte is never zero. */
        .languages.is_first_game = bytes.size > 0 && bytes.data[0] != 0,
        .cipher = CIPHER_TEXT,
        .in = cursor_over(bytes, ORDER_LITTLE, error),
        .scratch = buffer_empty(SIZE_MAX),
    };
    struct cursor *in = &table->in;
    cursor_skip(in, !table->languages.is_first_game);
    read_offsets(table);
    for (size_t slot = 0; slot < table->languages.count && cursor_ok(in); slot++) {
        if (table->offsets[slot] != ABSENT && table->offsets[slot] != cursor_offset(in))
            return cursor_fail(in, "language %zu does not start where the one before ends", slot);
        if (locr_seek_language(table, slot)) {
            for (struct locr_string string; locr_next(table, &string);)
                check_cipher(table, &string);
        }
    }
    return cursor_remaining(in) == 0 ? cursor_ok(in)
                                     : cursor_fail(in, "bytes follow the last language");
}

void locr_close(struct locr *table)
{
    buffer_free(&table->scratch);
}
