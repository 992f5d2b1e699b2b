/*
 * WBR, the shapes of weapons' trails:
 *
 *     u32 count, the u32 offset of each record
 *     record: name in 64 bytes, two u32, u32 count, four points of 3 f32 for each
 */
#include "format/formats.h"
#include "nintendo/header.h"

enum {
    NAME_FIELD_SIZE = 64,
    POINTS_PER_ITEM = 4,
    ITEM_SIZE = POINTS_PER_ITEM * 3 * sizeof(float),
};

static void put_each(struct document *document, const char *key,
                     void (*write)(const struct document *document, uint64_t record))
{
    struct cursor in = document_at(document, 0);
    size_t count = cursor_count(&in, cursor_u32(&in), 4, "records");
    json_put_array(document->json, key);
    for (size_t i = 0; i < count && document_ok(document); i++)
        write(document, cursor_u32(&in));
    json_end_array(document->json);
}

static void write_name(const struct document *document, uint64_t record)
{
    json_text(document->json, document_padded_string(document, record, NAME_FIELD_SIZE));
}

static void write_trail(const struct document *document, uint64_t record)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, record + NAME_FIELD_SIZE);
    json_begin_object(json);
    json_key(json, "name");
    write_name(document, record);
    json_put_number(json, "unknown1", cursor_u32(&in));
    json_put_number(json, "unknown2", cursor_u32(&in));
    size_t count = cursor_count(&in, cursor_u32(&in), ITEM_SIZE, "sets of points");
    json_put_array(json, "points");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_array(json);
        for (size_t j = 0; j < POINTS_PER_ITEM; j++)
            document_write_vector(json, &in, 3);
        json_end_array(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_names(struct document *document)
{
    put_each(document, "names", write_name);
}

static void put_trails(struct document *document)
{
    put_each(document, "trails", write_trail);
}

static const struct header header = {
    .format = "WBR",
    .fields = RECORD_FIELDS({"count", 0, &record_u32}),
    .put_more = put_names,
    .put_body = put_trails,
};

static void write_trails(struct document *document)
{
    header_write(document, &header);
}

const struct reader wbr_reader = {
    .name = "WBR",
    .extensions = EXTENSIONS(".wbr"),
    .views = VIEWS({".json", LIST_JSON, .write = write_trails}),
};
