#include "glacier/meta/meta.h"

#include <stdio.h>

#include "base/cursor.h"
#include "format/document.h"
#include "format/formats.h"
#include "glacier/meta/references.h"
#include "glacier/names/hash_list.h"
#include "glacier/names/resource_id.h"
#include "text/decimal.h"

#define META_SUFFIX ".meta"

bool meta_parse(struct bytes bytes, struct meta *meta, struct error *error)
{
    struct cursor in = cursor_over(bytes, ORDER_LITTLE, error);
    *meta = (struct meta){.id = cursor_u64(&in)};
    meta->offset = cursor_u64(&in);
    meta->size_word = cursor_u32(&in);
    meta->type = __builtin_bswap32(cursor_u32(&in));
    meta->references_size = cursor_u32(&in);
    meta->states_size = cursor_u32(&in);
    meta->size = cursor_u32(&in);
    meta->memory_size = cursor_u32(&in);
    meta->video_memory_size = cursor_u32(&in);
    if (meta->references_size > 0) {
        uint32_t count = cursor_u32(&in) & REFERENCE_COUNT_MASK;
        meta->reference_count = cursor_count(&in, count, REFERENCE_SIZE, "references");
        meta->flags = cursor_take(&in, meta->reference_count);
        meta->ids = cursor_take(&in, meta->reference_count * sizeof(uint64_t));
    }
    return cursor_ok(&in);
}

uint64_t meta_reference(const struct meta *meta, size_t index)
{
    return load_u64(meta->ids + index * sizeof(uint64_t), ORDER_LITTLE);
}

static void put_references(const struct meta *meta, struct context *context, struct json *json)
{
    json_put_array(json, "hash_reference_data");
    for (size_t i = 0; i < meta->reference_count && json_ok(json); i++) {
        char flag[sizeof "1F"];
        snprintf(flag, sizeof flag, "%02X", meta->flags[i]);
        json_begin_line_object(json);
        json_key(json, "hash");
        hash_list_write_name(json, context, meta_reference(meta, i));
        json_put_string(json, "flag", flag);
        json_end_object(json);
    }
    json_end_array(json);
}

/* RPKG Tool needs a number here, though it has 64 bits. */
static void put_offset(const struct meta *meta, struct json *json)
{
    char digits[DECIMAL_SIZE];
    json_key(json, "hash_offset");
    json_verbatim(json,
                  bytes_of(digits, (size_t)(decimal_unsigned(digits, meta->offset) - digits)));
}

void meta_put_keys(const struct meta *meta, struct context *context, struct json *json)
{
    char letters[TYPE_LENGTH];
    json_key(json, "hash_value");
    resource_id_write_json(json, meta->id);
    struct resource_title title = hash_list_find(context, meta->id);
    if (title.is_path)
        json_put_text(json, "hash_path", title.text);
    put_offset(meta, json);
    json_put_number(json, "hash_size", meta->size_word);
    json_put_text(json, "hash_resource_type", resource_type_text(meta->type, letters));
    json_put_number(json, "hash_reference_table_size", meta->references_size);
    json_put_number(json, "hash_reference_table_dummy", meta->states_size);
    json_put_number(json, "hash_size_final", meta->size);
    json_put_number(json, "hash_size_in_memory", meta->memory_size);
    json_put_number(json, "hash_size_in_video_memory", meta->video_memory_size);
    put_references(meta, context, json);
}

static void write_loose_meta(struct document *document)
{
    struct meta meta;
    if (!meta_parse(document->file, &meta, document->error))
        return;
    json_begin_object(document->json);
    meta_put_keys(&meta, document->subject->context, document->json);
    json_end_object(document->json);
}

static bool accepts_name(const char *name)
{
    uint64_t id;
    return resource_name_parse(bytes_of(name, strlen(name) - strlen(META_SUFFIX)), &id);
}

const struct reader glacier_meta_reader = {
    .name = "RPKG Tool .meta",
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(META_SUFFIX),
    .accepts_name = accepts_name,
    .views = VIEWS({".json", LIST_JSON, .write = write_loose_meta}),
    .file_title = hash_list_title_of_file,
    .reference_rules = &resource_reference_rules,
    .is_fully_decoded = true,
};
