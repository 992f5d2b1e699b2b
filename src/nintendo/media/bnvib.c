/*
 * BNVIB, a controller's rumble:
 *
 *     u32 size of the fields, u16 3, u16 samples a second; if that size allows, u32 loop start and
 *     end, and u32 pause between loops; u32 size of the samples; 4 bytes for each
 */
#include "format/formats.h"
#include "nintendo/header.h"

enum {
    PLAIN = 4,
    WITH_LOOP = 12,
    WITH_PAUSE = 16,
    SAMPLE_SIZE = 4,
};

static void put_samples(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    uint32_t fields_size = cursor_u32(&in);
    if ((fields_size != PLAIN && fields_size != WITH_LOOP && fields_size != WITH_PAUSE) ||
        cursor_u16(&in) != 3)
        format_error(document->error, 0, "it does not start as a BNVIB does");
    json_put_number(json, "sample_rate", cursor_u16(&in));
    if (fields_size >= WITH_LOOP) {
        json_put_number(json, "loop_start", cursor_u32(&in));
        json_put_number(json, "loop_end", cursor_u32(&in));
    }
    if (fields_size >= WITH_PAUSE)
        json_put_number(json, "loop_pause", cursor_u32(&in));
    size_t count = cursor_count(&in, cursor_u32(&in) / SAMPLE_SIZE, SAMPLE_SIZE, "samples");
    json_put_array(json, "samples");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_array(json);
        for (size_t j = 0; j < SAMPLE_SIZE; j++)
            json_number(json, cursor_u8(&in));
        json_end_array(json);
    }
    json_end_array(json);
}

static const struct header header = {.format = "BNVIB", .put_body = put_samples};

static void write_rumble(struct document *document)
{
    header_write(document, &header);
}

const struct reader bnvib_reader = {
    .name = "BNVIB",
    .extensions = EXTENSIONS(".bnvib"),
    .views = VIEWS({".json", LIST_JSON, .write = write_rumble}),
};
