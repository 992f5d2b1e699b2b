/*
 * A DITL is a u32 count and pairs of u32: the reference index of a WWEV, and a sound tag. A CLNG is
 * a byte for each language.
 */
#include "glacier/documents/languages.h"
#include "glacier/documents/resource_json.h"
#include "glacier/names/key_names.h"
#include "text/key_set.h"

bool dialogue_write_tags(const struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_cursor(document);
    size_t count = cursor_count(&in, cursor_u32(&in), 2 * sizeof(uint32_t), "sound tags");
    struct key_set tags = {0};
    document_begin(document);
    json_key(json, "soundtags");
    json_begin_object(json);
    for (size_t i = 0; i < count && json_ok(json); i++) {
        char digits[KEY_DIGITS_SIZE];
        uint32_t index = cursor_u32(&in);
        key_set_write(&tags, json, key_spell(document->context, cursor_u32(&in), digits));
        document_write_reference(document, index);
    }
    json_end_object(json);
    json_end_object(json);
    key_set_free(&tags);
    return cursor_remaining(&in) == 0 ? cursor_ok(&in)
                                      : cursor_fail(&in, "bytes follow the last sound tag");
}

bool dialogue_write_languages(const struct document *document)
{
    struct json *json = document->json;
    struct languages languages = {.count = document->bytes.size};
    if (languages.count > MAX_SLOTS)
        return format_error(document->error, MAX_SLOTS, "there are more than %d languages",
                            MAX_SLOTS);
    document_begin(document);
    json_key(json, "languages");
    json_begin_object(json);
    for (size_t slot = 0; slot < languages.count; slot++) {
        uint8_t flag = document->bytes.data[slot];
        if (flag > 1)
            return format_error(document->error, slot, "a language's flag is neither 0 nor 1");
        json_put_bool(json, language_name(&languages, slot), flag);
    }
    json_end_object(json);
    json_end_object(json);
    return true;
}
