/*
 *     0000  "CmbAct", 2 bytes, u8 version, u8 count of parts, u8 of bonds, u8 0
 *     000C  21 parts: two matrices of 3 rows of 4 f32, 14 f32, the actor's name in 128 bytes
 *     1704  21 bonds of 12 bytes, of which 8 and 9 are the parts that it joins
 *     1800  3 f32 minimum, 3 f32 maximum
 *
 * A .totkab has a header of unknown layout before that.
 */
#include "nintendo/saves/cai.h"

#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/header.h"
#include "nintendo/references.h"

enum {
    PART_COUNT = 9,
    BOND_COUNT = 10,
    PARTS = 0x0C,
    BONDS = 0x1704,
    BOUNDS = 0x1800,
    MAX_PARTS = 21, /* and bonds */
    PART_SIZE = 280,
    MATRIX_SIZE = 48,
    NAME_FIELD_SIZE = 128,
    BOND_SIZE = 12,
    BOND_PARTS = 8,
};

static struct bytes actor_of(const struct document *document, size_t part)
{
    return document_padded_string(document, PARTS + (part + 1) * PART_SIZE - NAME_FIELD_SIZE,
                                  NAME_FIELD_SIZE);
}

static void put_actors(struct document *document)
{
    size_t count = document_u8(document, PART_COUNT);
    json_put_array(document->json, "actors");
    for (size_t i = 0; i < MIN(count, MAX_PARTS); i++) {
        json_text(document->json, actor_of(document, i));
        refer_to_text(document, actor_of(document, i), true);
    }
    json_end_array(document->json);
}

static void put_matrix(const struct document *document, const char *key, uint64_t offset)
{
    struct cursor in = document_at(document, offset);
    json_put_line_array(document->json, key);
    for (size_t row = 0; row < 3; row++)
        document_write_vector(document->json, &in, 4);
    json_end_array(document->json);
}

static size_t read_count(const struct document *document, uint64_t offset)
{
    size_t count = document_u8(document, offset);
    if (count > MAX_PARTS)
        format_error(document->error, offset, "a count is %zu, and there is room for %d", count,
                     MAX_PARTS);
    return MIN(count, MAX_PARTS);
}

static void put_body(struct document *document)
{
    struct json *json = document->json;
    size_t part_count = read_count(document, PART_COUNT);
    size_t bond_count = read_count(document, BOND_COUNT);
    json_put_array(json, "parts");
    for (size_t i = 0; i < part_count; i++) {
        json_begin_object(json);
        json_put_text(json, "actor", actor_of(document, i));
        put_matrix(document, "transform", PARTS + i * PART_SIZE);
        put_matrix(document, "second_transform", PARTS + i * PART_SIZE + MATRIX_SIZE);
        document_put_vector(document, "unknown", PARTS + i * PART_SIZE + 2 * MATRIX_SIZE, 14);
        json_end_object(json);
    }
    json_end_array(json);
    json_put_array(json, "bonds");
    for (size_t i = 0; i < bond_count; i++) {
        json_begin_line_array(json);
        json_number(json, document_u8(document, BONDS + i * BOND_SIZE + BOND_PARTS));
        json_number(json, document_u8(document, BONDS + i * BOND_SIZE + BOND_PARTS + 1));
        json_end_array(json);
    }
    json_end_array(json);
    json_put_object(json, "bounds");
    record_put(document, RECORD_FIELDS({"min", 0, &record_vector3}, {"max", 12, &record_vector3}),
               BOUNDS);
    json_end_object(json);
}

static const struct header header = {
    .format = "CAI",
    .fields = RECORD_FIELDS({"version", 8, &record_u8}, {"part_count", PART_COUNT, &record_u8}),
    .put_more = put_actors,
    .put_body = put_body,
};

void cai_write(struct document *document)
{
    header_write(document, &header);
}

static void put_blueprint(struct document *document)
{
    struct bytes file = document->file;
    const uint8_t *start = memmem(file.data, file.size, CAI_MAGIC, strlen(CAI_MAGIC));
    if (!start) {
        format_error(document->error, 0, "it holds no blueprint: nothing starts with " CAI_MAGIC);
        return;
    }
    json_key(document->json, "blueprint");
    document_write_part(document, bytes_of(start, file.size - (size_t)(start - file.data)),
                        cai_write);
}

static void write_totkab(struct document *document)
{
    header_write(document, &(struct header){"TOTKAB", .put_body = put_blueprint});
}

const struct reader cai_reader = {
    .name = "CAI",
    .extensions = EXTENSIONS(".cai"),
    .magic = CAI_MAGIC,
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = cai_write}),
    .document_references = document_list_references,
};

const struct reader totkab_reader = {
    .name = "TOTKAB",
    .extensions = EXTENSIONS(".totkab"),
    .views = VIEWS({".json", LIST_JSON, .write = write_totkab}),
    .document_references = document_list_references,
};
