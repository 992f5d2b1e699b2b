/* A LOCR as JSON, and as plain lines for grep. */
#include "glacier/documents/locr.h"
#include "glacier/documents/prose.h"
#include "glacier/documents/resource_json.h"
#include "glacier/names/key_names.h"
#include "text/key_set.h"
#include "text/text.h"

static void write_language(const struct document *document, struct locr *table)
{
    struct json *json = document->json;
    struct key_set keys = {0};
    json_begin_object(json);
    for (struct stored_string string; json_ok(json) && locr_next(table, &string);) {
        char digits[KEY_DIGITS_SIZE];
        key_set_write(&keys, json, key_spell(document->context, string.key, digits));
        json_text(json, locr_text(table, &string));
    }
    json_end_object(json);
    key_set_free(&keys);
}

static void write_languages(const struct document *document, struct locr *table)
{
    struct json *json = document->json;
    document_begin(document);
    if (table->cipher == CIPHER_EARLY_TEXT)
        json_put_bool(json, "symmetric", true);
    json_key(json, "languages");
    json_begin_object(json);
    for (size_t slot = 0; slot < table->languages.count; slot++) {
        if (locr_enter(table, slot)) {
            json_key(json, language_name(&table->languages, slot));
            write_language(document, table);
        }
    }
    json_end_object(json);
    json_end_object(json);
}

bool locr_write_json(const struct document *document)
{
    struct locr table;
    bool is_open = locr_open(&table, document->bytes, document->error);
    if (is_open)
        write_languages(document, &table);
    locr_close(&table);
    return is_open;
}

bool locr_write_lines(const struct subject *subject, struct buffer *out, struct error *error)
{
    struct loan loan = {0};
    if (!stream_borrow_all(subject->content, &loan, error))
        return false;
    struct locr table;
    bool is_open = locr_open(&table, loan.bytes, error);
    for (size_t slot = 0; is_open && slot < table.languages.count; slot++) {
        if (!locr_enter(&table, slot))
            continue;
        const char *language = language_name(&table.languages, slot);
        for (struct stored_string string; !out->failed && locr_next(&table, &string);) {
            char digits[KEY_DIGITS_SIZE];
            buffer_append(out, language, strlen(language));
            buffer_append_byte(out, '\t');
            text_append_escaped(out, key_spell(subject->context, string.key, digits));
            buffer_append_byte(out, '\t');
            prose_append(out, locr_text(&table, &string));
            buffer_append_byte(out, '\n');
        }
    }
    locr_close(&table);
    loan_return(&loan);
    return is_open;
}
