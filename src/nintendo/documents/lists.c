/*
 * Two formats that are only a list:
 *
 *     "STAR", u32 version, u32 count, terminated strings
 *     "BLAL", byte-order mark, u16 version, u32 count, u32 CRC32 of each looping sound's name
 */
#include "format/document.h"
#include "format/formats.h"
#include "nintendo/signature.h"

enum {
    VERSION_OFFSET = 4,
    COUNT_OFFSET = 8,
    HEADER_SIZE = 12,
};

static void write_strings(struct document *document)
{
    struct cursor in = document_at(document, COUNT_OFFSET);
    size_t count = cursor_count(&in, cursor_u32(&in), 1, "strings");
    json_begin_array(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++)
        json_text(document->json, cursor_string(&in));
    json_end_array(document->json);
    while (cursor_remaining(&in) > 0) {
        if (cursor_u8(&in) != 0)
            cursor_fail(&in, "more than padding follows the last string");
    }
}

static void write_hashes(struct document *document)
{
    struct cursor in = document_at(document, strlen("BLAL"));
    signature_read_order(&in);
    cursor_seek(&in, COUNT_OFFSET);
    size_t count = cursor_count(&in, cursor_u32(&in), 4, "hashes");
    json_begin_array(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++)
        document_write_hash(document->json, cursor_u32(&in), 4);
    json_end_array(document->json);
}

/* The version tells it from text that starts with "START". */
static bool probe_bstar(struct bytes head, uint64_t size)
{
    (void)size;
    return load_u32(head.data + VERSION_OFFSET, ORDER_LITTLE) == 1;
}

const struct reader bstar_reader = {
    .name = "BSTAR",
    .extensions = EXTENSIONS(".bstar"),
    .magic = "STAR",
    .min_size = HEADER_SIZE,
    .probe = probe_bstar,
    .views = VIEWS({".json", LIST_JSON, .write = write_strings}),
    .is_fully_decoded = true,
};

const struct reader blal_reader = {
    .name = "BLAL",
    .extensions = EXTENSIONS(".blal"),
    .magic = "BLAL",
    .min_size = HEADER_SIZE,
    .views = VIEWS({".json", LIST_JSON, .write = write_hashes}),
    .is_fully_decoded = true,
};
