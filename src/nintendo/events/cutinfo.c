/*
 * The cuts of a scene. Offsets count from the end of the header, and strings from their pool.
 *
 *     "GECR", u32 version, u32 count, u32 offset of the strings, u32 offset of each cut
 *     cut: f32 start frame, u32 count, and for each actor u32 name, u32 sub-name, u32 size, data
 */
#include "format/formats.h"
#include "nintendo/header.h"

enum {
    CUT_COUNT = 8,
    STRINGS = 12,
    HEADER_SIZE = 16,
    MIN_ACTOR_SIZE = 12,
};

static void write_cut(struct document *document, uint64_t offset)
{
    struct json *json = document->json;
    uint64_t strings = HEADER_SIZE + (uint64_t)document_u32(document, STRINGS);
    struct cursor in = document_at(document, offset);
    json_begin_object(json);
    json_put_float(json, "start", cursor_f32(&in));
    size_t count = cursor_count(&in, cursor_u32(&in), MIN_ACTOR_SIZE, "actors");
    json_put_array(json, "actors");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_object(json);
        json_put_text(json, "name", document_string(document, strings + cursor_u32(&in)));
        json_put_text(json, "sub_name", document_string(document, strings + cursor_u32(&in)));
        struct bytes data = cursor_bytes(&in, cursor_u32(&in));
        document->work += data.size;
        json_key(json, "data");
        json_byte_array(json, data);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_cuts(struct document *document)
{
    struct cursor in = document_at(document, HEADER_SIZE);
    size_t count = cursor_count(&in, document_u32(document, CUT_COUNT), 4, "cuts");
    json_put_array(document->json, "cuts");
    for (size_t i = 0; i < count && document_ok(document); i++)
        write_cut(document, HEADER_SIZE + (uint64_t)cursor_u32(&in));
    json_end_array(document->json);
}

static const struct header header = {
    .format = "CUTINFO",
    .fields = RECORD_FIELDS({"version", 4, &record_u32}, {"cut_count", CUT_COUNT, &record_u32}),
    .put_body = put_cuts,
};

static void write_cuts(struct document *document)
{
    header_write(document, &header);
}

const struct reader cutinfo_reader = {
    .name = "CUTINFO",
    .extensions = EXTENSIONS(".cutinfo"),
    .magic = "GECR",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_cuts}),
};
