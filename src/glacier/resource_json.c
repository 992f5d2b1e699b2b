#include "glacier/resource_json.h"

#include "base/memory.h"
#include "base/murmur3.h"
#include "format/document_errors.h"
#include "glacier/meta/meta.h"
#include "glacier/names/hash_list.h"
#include "glacier/packages/resource_search.h"

bool resource_read_references_leniently(const struct subject *subject,
                                        struct references *references, struct error *error)
{
    struct error fault = {0};
    if (resource_read_references(subject, references, &fault))
        return true;
    references->fault = memory_zeroed_or_error(1, sizeof fault, error);
    if (references->fault)
        *references->fault = fault;
    return references->fault != NULL;
}

static bool parse(const struct subject *subject, void *state, size_t *size, struct error *error)
{
    struct references *references = state;
    bool is_read = resource_read_references_leniently(subject, references, error);
    *size = references->fault ? sizeof *references->fault : references->count * REFERENCE_SIZE;
    return is_read;
}

static void clear(void *references)
{
    references_free(references);
}

const struct parser lenient_references_parser = {sizeof(struct references), parse, clear};

void resource_json_begin(const struct document *document)
{
    uint64_t id;
    json_begin_object(document->json);
    if (resource_name_parse(bytes_of_string(document->subject->name), &id)) {
        json_key(document->json, "hash");
        hash_list_write_name(document->json, document->subject->context, id);
    }
}

void resource_json_write(struct document *document, document_writer *const *parts, size_t count)
{
    const struct references *references = document->parsed;
    json_begin_object(document->json);
    if (document_put_parts(document, parts, count) && references && references->fault)
        document_put_error(document, references->fault);
    json_end_object(document->json);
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

void resource_json_put_parent(struct json *json, const struct key_set *bones, int32_t parent)
{
    json_key(json, "parent");
    if (parent == -1)
        json_null(json);
    else
        key_set_write_reference(bones, json, parent);
}

void resource_json_put_digest(struct document *document, struct bytes first, struct bytes second)
{
    struct murmur3 hash = murmur3_start();
    murmur3_add(&hash, first);
    murmur3_add(&hash, second);
    document->work += first.size + second.size;
    struct murmur3_digest digest = murmur3_finish(&hash);
    json_key(document->json, "$murmur3");
    json_hex(document->json, bytes_of(digest.bytes, sizeof digest.bytes));
}
