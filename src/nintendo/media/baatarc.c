/*
 * BAATARC, the curves by which sounds fade with distance. What its values mean is not public, so
 * its entries are shown as bytes.
 *
 *     "ATRA", u32 version, u32 size, u32 count, 8 bytes for each entry, their data
 */
#include "format/formats.h"
#include "nintendo/header.h"

enum {
    COUNT = 12,
    ENTRIES = 16,
    ENTRY_SIZE = 8,
};

static void put_entries(struct document *document)
{
    struct cursor in = document_at(document, ENTRIES);
    size_t count = cursor_count(&in, document_u32(document, COUNT), ENTRY_SIZE, "entries");
    json_put_array(document->json, "entries");
    for (size_t i = 0; i < count && document_ok(document); i++)
        json_hex(document->json, cursor_bytes(&in, ENTRY_SIZE));
    json_end_array(document->json);
    json_key(document->json, "data");
    json_byte_array_from(document->json, &in, cursor_remaining(&in));
}

static const struct header header = {
    .format = "BAATARC",
    .fields = RECORD_FIELDS({"version", 4, &record_u32}, {"count", COUNT, &record_u32}),
    .put_body = put_entries,
};

static void write_curves(struct document *document)
{
    header_write(document, &header);
}

const struct reader baatarc_reader = {
    .name = "BAATARC",
    .extensions = EXTENSIONS(".baatarc"),
    .magic = "ATRA",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_curves}),
};
