#include "glacier/documents/resource_json.h"

#include "glacier/names/hash_list.h"

struct cursor document_cursor(const struct document *document)
{
    return cursor_over(document->bytes, ORDER_LITTLE, document->error);
}

void document_begin(const struct document *document)
{
    uint64_t id;
    json_begin_object(document->json);
    if (resource_name_parse(bytes_of_string(document->name), &id)) {
        json_key(document->json, "hash");
        hash_list_write_name(document->json, document->context, id);
    }
}

void document_write_reference(const struct document *document, uint32_t index)
{
    struct json *json = document->json;
    if (index == NO_REFERENCE) {
        json_null(json);
    } else if (index < document->references.count) {
        hash_list_write_name(json, document->context, document->references.ids[index]);
    } else {
        json_begin_line_object(json);
        json_put_number(json, "$reference", index);
        json_end_object(json);
    }
}

void document_put_reference(const struct document *document, const char *key, uint32_t index)
{
    json_key(document->json, key);
    document_write_reference(document, index);
}
