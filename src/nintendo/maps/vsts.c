/*
 * Statistics of volumes, grass or caves. What most of their bytes mean is not public.
 *
 *     "VSTS", u8 count of areas, u8 is a single scene, u8, u8 version; each area has two arrays if
 *         that is so and else four, each after its u32 count
 *     "GSTS", u32, u32 size, that many bytes
 *     "CSTS", u32, u32 count, 9 f32 for each
 */
#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/header.h"

enum {
    AREA_COUNT = 4,
    IS_SINGLE_SCENE = 5,
    VERSION = 7,
    KNOWN_VERSION = 10,
    BODY = 8,
    CAVE_FLOATS = 9,
};

static void put_areas(struct document *document)
{
    static const struct {
        const char *key;
        size_t item_size;
    } arrays[] = {{"octree", 1}, {"surfaces", 1}, {"more_surfaces", 1}, {"world_cells", 20}};
    struct json *json = document->json;
    if (document_u8(document, VERSION) != KNOWN_VERSION)
        document_unsupported(document, "only version %d of VSTS is decoded", KNOWN_VERSION);
    size_t array_count = document_u8(document, IS_SINGLE_SCENE) ? 2 : COUNT_OF(arrays);
    struct cursor in = document_at(document, BODY);
    json_put_array(json, "areas");
    for (size_t i = 0; i < document_u8(document, AREA_COUNT) && document_ok(document); i++) {
        json_begin_object(json);
        for (size_t j = 0; j < array_count; j++) {
            json_key(json, arrays[j].key);
            json_byte_array(json,
                            cursor_bytes(&in, (uint64_t)cursor_u32(&in) * arrays[j].item_size));
        }
        json_end_object(json);
    }
    json_end_array(json);
    if (cursor_remaining(&in) > 0) {
        json_key(json, "rest");
        json_byte_array(json, cursor_bytes(&in, cursor_remaining(&in)));
    }
}

static void put_grass(struct document *document)
{
    struct cursor in = document_at(document, BODY);
    json_key(document->json, "data");
    json_byte_array(document->json, cursor_bytes(&in, cursor_u32(&in)));
}

static void put_caves(struct document *document)
{
    struct cursor in = document_at(document, BODY);
    size_t count = cursor_count(&in, cursor_u32(&in), CAVE_FLOATS * sizeof(float), "records");
    json_put_array(document->json, "records");
    for (size_t i = 0; i < count && document_ok(document); i++)
        document_write_vector(document->json, &in, CAVE_FLOATS);
    json_end_array(document->json);
}

static const struct record_field unknown_word[] = {{"unknown", 4, &record_u32}, {0}};

/* Each one's name is its magic. */
static const struct header headers[] = {
    {"VSTS",
     .fields = RECORD_FIELDS({"version", VERSION, &record_u8},
                             {"single_scene", IS_SINGLE_SCENE, &record_bool}),
     .put_body = put_areas},
    {"GSTS", .fields = unknown_word, .put_body = put_grass},
    {"CSTS", .fields = unknown_word, .put_body = put_caves},
};

static void write_statistics(struct document *document)
{
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        if (bytes_start_with(document->file, headers[i].format)) {
            header_write(document, &headers[i]);
            return;
        }
    }
    format_error(document->error, 0, "it does not start with VSTS, GSTS or CSTS");
}

const struct reader vsts_reader = {
    .name = "VSTS",
    .extensions = EXTENSIONS(".vsts"),
    .views = VIEWS({".json", LIST_JSON, .write = write_statistics}),
};
