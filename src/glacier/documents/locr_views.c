/* A LOCR as JSON, and as plain lines for grep. */
#include "format/formats.h"
#include "glacier/documents/locr.h"
#include "glacier/documents/prose.h"
#include "glacier/names/key_names.h"
#include "glacier/resource_json.h"
#include "text/key_set.h"

static void write_language(const struct document *document, struct locr *table)
{
    struct json *json = document->json;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_begin_object(json);
    for (struct locr_string string; json_ok(json) && locr_next(table, &string);) {
        char digits[KEY_DIGITS_SIZE];
        key_set_write(&keys, json, key_name_text(document->subject->context, string.key, digits));
        json_text(json, locr_text(table, &string));
    }
    json_end_object(json);
}

static void write_languages(const struct document *document, struct locr *table)
{
    struct json *json = document->json;
    resource_json_begin(document);
    if (table->cipher == CIPHER_EARLY_TEXT)
        json_put_bool(json, "symmetric", true);
    json_put_object(json, "languages");
    for (size_t slot = 0; slot < table->languages.count; slot++) {
        if (locr_seek_language(table, slot)) {
            json_key(json, language_name(&table->languages, slot));
            write_language(document, table);
        }
    }
    json_end_object(json);
    json_end_object(json);
}

static void write_json(struct document *document)
{
    SCOPED(locr_close) struct locr table;
    if (locr_open(&table, document->file, document->error))
        write_languages(document, &table);
}

static void list_strings(struct document *document, struct text_sink *sink)
{
    SCOPED(locr_close) struct locr table;
    bool is_open = locr_open(&table, document->file, document->error);
    for (unsigned slot = 0; is_open && slot < table.languages.count; slot++) {
        if (!locr_seek_language(&table, slot))
            continue;
        const char *language = language_name(&table.languages, slot);
        for (struct locr_string string; !document->out->failed && locr_next(&table, &string);) {
            char digits[KEY_DIGITS_SIZE];
            struct bytes key = key_name_text(document->subject->context, string.key, digits);
            sink->string(sink, &(struct game_string){key, locr_text(&table, &string),
                                                     .language = language, slot});
        }
    }
}

static void write_lines(struct document *document)
{
    prose_write_lines(document, list_strings, false);
}

static bool list_text(const struct subject *subject, struct text_sink *sink, struct error *error)
{
    return document_list_text(subject, list_strings, sink, error);
}

const struct reader glacier_locr_reader = {
    .name = "Glacier LOCR",
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".locr"),
    .views =
        VIEWS({".json", LIST_JSON, .write = write_json}, {".txt", LIST_TEXT, .write = write_lines}),
    .text = {list_text},
    .is_fully_decoded = true,
};
