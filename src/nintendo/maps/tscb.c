/*
 * TSCB, the index of a terrain's tiles. An offset counts from its own position, and an array is
 * of such offsets. Both games have "TSCB", a version, and the f32 scales of the world and of
 * heights at 10. The rest differs:
 *
 *     Breath of the Wild, big-endian: 18 u32 counts of materials and tiles, 28 f32 size of a tile,
 *         30 offset of the tiles, the materials
 *     Tears of the Kingdom: 30 u32 counts of file types, materials and tiles, 70 their offsets
 */
#include <inttypes.h>

#include "format/formats.h"
#include "nintendo/header.h"

enum {
    VERSION = 4,
    BREATH_VERSION = 0x0A, /* as read little-endian */
    TEARS_VERSION = 0x70C,
};

static const struct record_field scales[] = {
    {"world_scale", 0x10, &record_f32}, {"height_scale", 0x14, &record_f32}, {0}};
static const struct record_field tile_position[] = {
    {"x", 0, &record_f32}, {"z", 4, &record_f32}, {"size", 8, &record_f32}, {0}};

typedef void record_putter(struct document *document, uint64_t record);

static uint64_t follow(const struct document *document, uint64_t at)
{
    return at + (uint64_t)(int64_t)(int32_t)document_u32(document, at);
}

static struct bytes string_at(const struct document *document, uint64_t at)
{
    return document_string(document, follow(document, at));
}

/* With a `name_offset`, the records are keyed by the name that they have there. */
static void put_records(struct document *document, const char *key, uint64_t array,
                        uint64_t count_at, unsigned name_offset, record_putter *put)
{
    struct json *json = document->json;
    size_t count = document_count(document, array, document_u32(document, count_at), 4, key);
    SCOPED(key_set_free) struct key_set keys = {0};
    (name_offset != 0 ? json_put_object : json_put_array)(json, key);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        uint64_t record = follow(document, array + 4 * i);
        if (name_offset != 0)
            key_set_write(&keys, json, string_at(document, record + name_offset));
        json_begin_line_object(json);
        put(document, record);
        json_end_object(json);
    }
    (name_offset != 0 ? json_end_object : json_end_array)(json);
}

static void put_breath_material(struct document *document, uint64_t record)
{
    record_put(document,
               RECORD_FIELDS({"layer", 0, &record_u32}, {"u_scale", 4, &record_f32},
                             {"v_scale", 8, &record_f32}, {"unknown", 12, &record_vector2}),
               record);
}

static void put_breath_tile(struct document *document, uint64_t record)
{
    record_put(document, tile_position, record);
    record_put(document,
               RECORD_FIELDS({"height", 0x0C, &record_vector2}, {"water", 0x14, &record_vector2},
                             {"layers", 0x1C, &record_u32}),
               record);
}

static void put_file_type(struct document *document, uint64_t record)
{
    json_put_number(document->json, "type", document_u32(document, record));
    json_put_text(document->json, "extension", string_at(document, record + 0x64));
}

static void put_tears_material(struct document *document, uint64_t record)
{
    record_put(document,
               RECORD_FIELDS({"layer", 0, &record_u32}, {"u_scale", 0x10, &record_f32},
                             {"v_scale", 0x14, &record_f32}),
               record);
}

static void put_file(struct document *document, uint64_t record)
{
    record_put(document, RECORD_FIELDS({"type", 0, &record_u32}, {"range", 0x20, &record_vector2}),
               record);
}

static void put_tears_tile(struct document *document, uint64_t record)
{
    record_put(document, tile_position, record);
    put_records(document, "files", follow(document, record + 0x64), record + 0x20, 0, put_file);
}

static void put_body(struct document *document)
{
    uint32_t version = document_u32(document, VERSION);
    if (version == BREATH_VERSION) {
        header_put_order(document, ORDER_BIG);
        record_put(document, scales, 0);
        json_put_float(document->json, "tile_size", document_f32(document, 0x28));
        put_records(document, "materials", 0x34, 0x18, 0, put_breath_material);
        put_records(document, "tiles", follow(document, 0x30), 0x1C, 0x20, put_breath_tile);
    } else if (version == TEARS_VERSION) {
        record_put(document, scales, 0);
        put_records(document, "file_types", follow(document, 0x70), 0x30, 0x60, put_file_type);
        put_records(document, "materials", follow(document, 0x74), 0x34, 0, put_tears_material);
        put_records(document, "tiles", follow(document, 0x78), 0x38, 0x60, put_tears_tile);
    } else {
        document_unsupported(document, "TSCB version 0x%" PRIx32 " is not decoded", version);
    }
}

static const struct header header = {
    .format = "TSCB",
    .fields = RECORD_FIELDS({"version", VERSION, &record_u32}),
    .put_body = put_body,
};

static void write_index(struct document *document)
{
    header_write(document, &header);
}

const struct reader tscb_reader = {
    .name = "TSCB",
    .extensions = EXTENSIONS(".tscb"),
    .magic = "TSCB",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_index}),
};
