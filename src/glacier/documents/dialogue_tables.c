/*
 * A DITL is a u32 count and pairs of u32: the reference index of a WWEV, and a sound tag. A CLNG is
 * a byte for each language.
 */
#include "format/formats.h"
#include "glacier/documents/languages.h"
#include "glacier/names/key_names.h"
#include "glacier/resource_json.h"
#include "text/key_set.h"

static void write_tags(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    size_t count = cursor_count(&in, cursor_u32(&in), 2 * sizeof(uint32_t), "sound tags");
    SCOPED(key_set_free) struct key_set tags = {0};
    resource_json_begin(document);
    json_put_object(json, "soundtags");
    for (size_t i = 0; i < count && json_ok(json); i++) {
        char digits[KEY_DIGITS_SIZE];
        uint32_t index = cursor_u32(&in);
        key_set_write(&tags, json,
                      key_name_text(document->subject->context, cursor_u32(&in), digits));
        resource_json_reference(document, index);
    }
    json_end_object(json);
    json_end_object(json);
    if (cursor_remaining(&in) > 0)
        cursor_fail(&in, "bytes follow the last sound tag");
}

static void write_languages(struct document *document)
{
    struct json *json = document->json;
    struct languages languages = {.count = document->file.size};
    if (languages.count > MAX_SLOTS)
        format_error(document->error, MAX_SLOTS, "there are more than %d languages", MAX_SLOTS);
    resource_json_begin(document);
    json_put_object(json, "languages");
    for (size_t slot = 0; slot < languages.count && document_ok(document); slot++) {
        uint8_t flag = document->file.data[slot];
        if (flag > 1)
            format_error(document->error, slot, "a language's flag is neither 0 nor 1");
        json_put_bool(json, language_name(&languages, slot), flag);
    }
    json_end_object(json);
    json_end_object(json);
}

const struct reader glacier_ditl_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".ditl"),
    .parser = &references_parser,
    .views = VIEWS({".json", LIST_JSON, .write = write_tags}),
    .is_fully_decoded = true,
};

const struct reader glacier_clng_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".clng"),
    .views = VIEWS({".json", LIST_JSON, .write = write_languages}),
    .is_fully_decoded = true,
};
