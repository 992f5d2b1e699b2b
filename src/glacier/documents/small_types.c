/*
 * Types of which little is stored or known. They are little-endian.
 *
 *     PREL   u64 id, u64 count, that many u64 ids to load with it
 *     BOXC   u32 count of cube maps, whose size and format are not stated
 *
 * UICT, ERES and WSWT have no bytes, and no tool reads those of WSGT, AIBX and ECPT. What they
 * mean is in their references.
 */
#include "format/formats.h"
#include "glacier/names/hash_list.h"
#include "glacier/resource_json.h"

static void put_preloads(struct document *document)
{
    struct json *json = document->json;
    struct context *context = document->subject->context;
    struct cursor in = document_at(document, 0);
    json_key(json, "resource");
    hash_list_write_name(json, context, cursor_u64(&in));
    size_t count = cursor_count(&in, cursor_u64(&in), sizeof(uint64_t), "resources");
    json_put_array(json, "preload");
    for (size_t i = 0; i < count && json_ok(json); i++)
        hash_list_write_name(json, context, cursor_u64(&in));
    json_end_array(json);
}

static void write_preloads(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_preloads);
}

/* It may have hundreds of MiB, of which four bytes are needed. */
static bool write_reflections(const struct subject *subject, struct json *json, struct error *error)
{
    uint8_t count[sizeof(uint32_t)];
    if (!stream_read(subject->content, 0, count, sizeof count, error))
        return false;
    json_begin_object(json);
    json_put_number(json, "count", load_u32(count, ORDER_LITTLE));
    json_end_object(json);
    return true;
}

static void put_references(struct document *document)
{
    const struct references *references = document->parsed;
    struct json *json = document->json;
    json_key(json, "references");
    if (references->is_known) {
        json_begin_array(json);
        for (uint32_t i = 0; i < references->count && json_ok(json); i++)
            resource_json_reference(document, i);
        json_end_array(json);
    } else {
        json_null(json);
    }
    if (document->file.size > 0) {
        json_key(json, "data");
        json_byte_array(json, document->file);
    }
}

static void write_references(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_references);
}

RESOURCE_READER(glacier_prel_reader, write_preloads, resource_name_is_valid, ".prel");

const struct reader glacier_boxc_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".boxc"),
    .accepts_name = resource_name_is_valid,
    .views = VIEWS({".json", LIST_JSON, .json = write_reflections}),
};

const struct reader glacier_references_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".uict", ".eres", ".wswt", ".wsgt", ".aibx", ".ecpt"),
    .accepts_name = resource_name_is_valid,
    .takes_empty_files = true,
    .parser = &lenient_references_parser,
    .views = VIEWS({".json", LIST_JSON, .write = write_references}),
};
