#include "glacier/documents/resource_json.h"

#include "glacier/names/hash_list.h"

void resource_json_begin(const struct document *document)
{
    uint64_t id;
    json_begin_object(document->json);
    if (resource_name_parse(bytes_of_string(document->subject->name), &id)) {
        json_key(document->json, "hash");
        hash_list_write_name(document->json, document->subject->context, id);
    }
}

void resource_json_reference(const struct document *document, uint32_t index)
{
    const struct references *references = document->parsed;
    struct json *json = document->json;
    if (index == NO_REFERENCE) {
        json_null(json);
    } else if (index < references->count) {
        hash_list_write_name(json, document->subject->context, references->ids[index]);
    } else {
        json_begin_line_object(json);
        json_put_number(json, "$reference", index);
        json_end_object(json);
    }
}

void resource_json_put_reference(const struct document *document, const char *key, uint32_t index)
{
    json_key(document->json, key);
    resource_json_reference(document, index);
}
