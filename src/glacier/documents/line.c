/* A LINE names one string: a u32 key, and the u8 reference index of the LOCR that has it. */
#include "format/formats.h"
#include "glacier/documents/locr.h"
#include "glacier/names/key_names.h"
#include "glacier/packages/resource_search.h"
#include "glacier/resource_json.h"

static bool find_string(struct locr *table, size_t slot, uint32_t key, struct locr_string *string)
{
    if (!locr_seek_language(table, slot))
        return false;
    while (locr_next(table, string)) {
        if (string->key == key)
            return true;
    }
    return false;
}

static void put_translations(const struct document *document, struct bytes locr, uint32_t key)
{
    SCOPED(locr_close) struct locr table;
    bool is_open = locr_open(&table, locr, document->error);
    json_put_object(document->json, "languages");
    for (size_t slot = 0; is_open && slot < table.languages.count; slot++) {
        struct locr_string string;
        if (find_string(&table, slot, key, &string))
            json_put_text(document->json, language_name(&table.languages, slot),
                          locr_text(&table, &string));
    }
    json_end_object(document->json);
}

/* A missing LOCR is not an error: a mod need not ship it. */
static void put_text_of_line(const struct document *document, uint64_t locr_id, uint32_t key)
{
    struct error *error = document->error;
    SCOPED_STREAM struct stream *locr =
        resource_open(document->subject->context, locr_id, "LOCR", NULL, error);
    SCOPED(loan_return) struct loan loan = {0};
    if (locr && stream_borrow_all(locr, &loan, error))
        put_translations(document, loan.bytes, key);
    if (error->code != 0)
        error_prefix(error, "its LOCR: ");
}

static void write_line(struct document *document)
{
    const struct references *references = document->parsed;
    struct cursor in = document_at(document, 0);
    uint32_t key = cursor_u32(&in);
    uint8_t index = cursor_remaining(&in) > 0 ? cursor_u8(&in) : 0;
    if (!cursor_ok(&in))
        return;
    resource_json_begin(document);
    json_key(document->json, "key");
    key_name_write(document->json, document->subject->context, key);
    resource_json_put_reference(document, "LOCR", index);
    if (index < references->count)
        put_text_of_line(document, references->ids[index], key);
    json_end_object(document->json);
}

const struct reader glacier_line_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".line"),
    .accepts_name = resource_name_is_valid,
    .parser = &references_parser,
    .views = VIEWS({".json", LIST_JSON, .write = write_line}),
    .is_fully_decoded = true,
};
