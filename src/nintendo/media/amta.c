/*
 *     "AMTA", byte-order mark, u16 version, u32 size, then u32 offsets
 *
 * In version 4, those at 0C locate the blocks DATA, MARK, EXT_ and STRG, each with 8 bytes of
 * header, and a string is an offset in the last. In version 5, those at 10 locate measurements,
 * markers, music, tags and attributes, or are 0; a string is an offset from its own position; and
 * the header goes on at 24 with the name, its hash, u32 flags and the channels of each track.
 */
#include "nintendo/media/amta.h"

#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/header.h"

enum {
    MARK_OFFSET = 4,
    VERSION = 6,
    BLOCK_HEADER_SIZE = 8,
    MARKER_SIZE = 16,
    ATTRIBUTE_SIZE = 8,
    FLAG_STREAMED = 1,
    FLAG_LOOPS = 1 << 2,
};

struct amta {
    struct document *document;
    uint64_t strings; /* 0 in version 5 */
};

static struct bytes string_at(struct amta amta, uint64_t at)
{
    return document_string(amta.document, (amta.strings != 0 ? amta.strings : at) +
                                              document_u32(amta.document, at));
}

/* Of the list at `offset`, which may be 0. */
static size_t count_of(struct amta amta, uint64_t offset, size_t size, const char *items)
{
    return offset == 0 ? 0
                       : document_count(amta.document, offset + 4,
                                        document_u32(amta.document, offset), size, items);
}

static void put_markers(struct amta amta, uint64_t offset)
{
    static const struct record_field fields[] = {
        {"id", 0, &record_u32}, {"start", 8, &record_u32}, {"length", 12, &record_u32}, {0}};
    struct json *json = amta.document->json;
    size_t count = count_of(amta, offset, MARKER_SIZE, "markers");
    json_put_array(json, "markers");
    for (size_t i = 0; i < count && document_ok(amta.document); i++) {
        uint64_t marker = offset + 4 + i * MARKER_SIZE;
        json_begin_line_object(json);
        json_put_text(json, "name", string_at(amta, marker + 4));
        record_put(amta.document, fields, marker);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_attributes(struct amta amta, uint64_t offset)
{
    struct json *json = amta.document->json;
    size_t count = count_of(amta, offset, ATTRIBUTE_SIZE, "attributes");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(json, "attributes");
    for (size_t i = 0; i < count && document_ok(amta.document); i++) {
        uint64_t attribute = offset + 4 + i * ATTRIBUTE_SIZE;
        key_set_write(&keys, json, string_at(amta, attribute));
        if (amta.strings != 0)
            json_float(json, document_f32(amta.document, attribute + 4));
        else
            json_number(json, document_u32(amta.document, attribute + 4));
    }
    json_end_object(json);
}

static uint64_t find_block(const struct document *document, uint64_t at, const char *tag)
{
    uint64_t offset = document_u32(document, at);
    if (offset == 0)
        return 0;
    document_expect(document, offset, tag, "a block");
    return offset + BLOCK_HEADER_SIZE;
}

static void put_blocks(struct document *document)
{
    static const struct record_field fields[] = {
        {"streamed", 0x08, &record_bool},
        {"channels", 0x09, &record_u8},
        {"track_count", 0x0A, &record_u8},
        {"sample_rate", 0x10, &record_u32},
        {"loop_start", 0x14, &record_u32},
        {"samples", 0x18, &record_u32},
        {"loudness", 0x1C, &record_f32},
        {"peak", 0x60, &record_f32},
        {0},
    };
    struct amta amta = {document, find_block(document, 0x18, "STRG")};
    uint64_t data = find_block(document, 0x0C, "DATA");
    if (data == 0 || amta.strings == 0)
        format_error(document->error, 0x0C, "it lacks its DATA or STRG block");
    json_put_text(document->json, "name", string_at(amta, data));
    json_put_bool(document->json, "loops", document_u8(document, data + 0x0B) & FLAG_LOOPS);
    record_put(document, fields, data);
    put_markers(amta, find_block(document, 0x10, "MARK"));
    put_attributes(amta, find_block(document, 0x14, "EXT_"));
}

static void put_tracks(const struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0x30);
    json_put_line_array(json, "tracks");
    for (size_t tracks = cursor_u8(&in); tracks > 0; tracks--) {
        json_begin_array(json);
        for (size_t channels = cursor_u8(&in); channels > 0; channels--) {
            json_begin_object(json);
            json_put_number(json, "source", cursor_u8(&in));
            json_put_number(json, "speaker", cursor_u8(&in));
            json_end_object(json);
        }
        json_end_array(json);
    }
    json_end_array(json);
}

/* A mask, and 4 bytes for each bit of it. */
static void put_measurements(const struct document *document, uint64_t offset)
{
    static const struct record_field fields[][2] = {
        {{"peak", 0, &record_f32}},
        {{"unknown", 0, &record_f32}},
        {{"momentary_loudness", 0, &record_f32}},
        {{"loudness", 0, &record_f32}},
        {{"tail_length", 0, &record_u32}},
    };
    uint32_t mask = offset == 0 ? 0 : document_u32(document, offset);
    for (size_t bit = 0; bit < COUNT_OF(fields); bit++) {
        if (mask >> bit & 1) {
            offset += 4;
            record_put(document, fields[bit], offset);
        }
    }
}

static void put_tags(struct amta amta, uint64_t offset)
{
    size_t count = count_of(amta, offset, 4, "tags");
    json_put_line_array(amta.document->json, "tags");
    for (size_t i = 0; i < count && document_ok(amta.document); i++)
        json_text(amta.document->json, string_at(amta, offset + 4 + 4 * i));
    json_end_array(amta.document->json);
}

static void put_version_5(struct document *document)
{
    struct amta amta = {document};
    struct json *json = document->json;
    uint32_t flags = document_u32(document, 0x2C);
    json_put_text(json, "name", string_at(amta, 0x24));
    json_put_bool(json, "loops", flags & FLAG_LOOPS);
    json_put_bool(json, "streamed", flags & FLAG_STREAMED);
    json_put_number(json, "flags", flags);
    put_tracks(document);
    put_measurements(document, document_u32(document, 0x10));
    put_markers(amta, document_u32(document, 0x14));
    json_put_bool(json, "has_music_info", document_u32(document, 0x18) != 0);
    put_tags(amta, document_u32(document, 0x1C));
    put_attributes(amta, document_u32(document, 0x20));
}

static void put_body(struct document *document)
{
    unsigned major = document_u16(document, VERSION) >> 8;
    if (major == 4)
        put_blocks(document);
    else if (major == 5)
        put_version_5(document);
    else
        document_unsupported(document, "AMTA version %u is not decoded", major);
}

static const struct header header = {
    .format = "AMTA",
    .mark_offset = MARK_OFFSET,
    .fields = RECORD_FIELDS({"version", VERSION, &record_u16}),
    .put_body = put_body,
};

void amta_write(struct document *document)
{
    header_write(document, &header);
}

const struct reader amta_reader = {
    .name = "AMTA",
    .extensions = EXTENSIONS(".amta"),
    .magic = "AMTA",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = amta_write}),
};
