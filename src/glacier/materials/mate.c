/*
 * MATE, the compiled shaders of a material class, little-endian. Offsets count from the effect.
 *
 *     at 0        u32 offset of the effect, u32 its size
 *     effect      two u32, then a u32 count and a u32 offset of programs, techniques and strings
 *     program     u32, u32 offset of its name, and 72 more bytes
 *     technique   u32 offset of its name, u32 count of passes, u32 offset of the first
 *     pass        u32 offset of its name, u32 count, that many u32 program numbers
 *     strings     u32 offsets, in pairs: a name as a MATI has it, and the artist's name
 */
#include "glacier/materials/mate.h"

#include "format/formats.h"
#include "glacier/resource_json.h"

enum {
    PROGRAMS = 8,
    TECHNIQUES = 16,
    STRINGS = 24,
    PROGRAM_SIZE = 80,
    PROGRAM_NAME = 4,
    TECHNIQUE_SIZE = 12,
    PASS_HEADER_SIZE = 8,
};

struct table {
    uint64_t start;
    size_t count;
};

static uint64_t follow(const struct document *document, uint64_t at)
{
    return (uint64_t)document_u32(document, 0) + document_u32(document, at);
}

static struct bytes string_at(const struct document *document, uint64_t at)
{
    return document_string(document, follow(document, at));
}

static struct table table_at(struct document *document, unsigned field, size_t item_size,
                             const char *items)
{
    uint64_t at = (uint64_t)document_u32(document, 0) + field;
    uint64_t start = follow(document, at + sizeof(uint32_t));
    return (struct table){
        start, document_count(document, start, document_u32(document, at), item_size, items)};
}

static void put_names(struct document *document)
{
    struct table strings = table_at(document, STRINGS, sizeof(uint32_t), "strings");
    if (strings.count % 2 != 0)
        format_error(document->error, strings.start, "the names do not come in pairs");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "names");
    for (size_t i = 0; i < strings.count && document_ok(document); i += 2) {
        uint64_t pair = strings.start + i * sizeof(uint32_t);
        key_set_write(&keys, document->json, string_at(document, pair));
        json_text(document->json, string_at(document, pair + sizeof(uint32_t)));
    }
    json_end_object(document->json);
}

struct bytes mate_find_name(struct document *document, const char *label)
{
    struct table strings = table_at(document, STRINGS, sizeof(uint32_t), "strings");
    for (size_t i = 0; i + 1 < strings.count && document_ok(document); i += 2) {
        uint64_t pair = strings.start + i * sizeof(uint32_t);
        struct bytes found = string_at(document, pair + sizeof(uint32_t));
        document->work += found.size;
        if (bytes_equal(found, bytes_of_string(label)))
            return string_at(document, pair);
    }
    return bytes_of("", 0);
}

/* Returns its end. */
static uint64_t write_pass(struct document *document, struct table programs, uint64_t pass)
{
    uint64_t at = pass + PASS_HEADER_SIZE;
    size_t count = document_count(document, at, document_u32(document, pass + sizeof(uint32_t)),
                                  sizeof(uint32_t), "programs");
    json_begin_line_array(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++, at += sizeof(uint32_t)) {
        uint64_t number = document_u32(document, at);
        if (number < programs.count)
            json_text(document->json,
                      string_at(document, programs.start + number * PROGRAM_SIZE + PROGRAM_NAME));
        else
            format_error(document->error, at, "a pass names a program that is not there");
    }
    json_end_array(document->json);
    return at;
}

static void write_technique(struct document *document, struct table programs, uint64_t technique)
{
    uint64_t pass = follow(document, technique + 2 * sizeof(uint32_t));
    size_t count =
        document_count(document, pass, document_u32(document, technique + sizeof(uint32_t)),
                       PASS_HEADER_SIZE, "passes");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_begin_object(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        key_set_write(&keys, document->json, string_at(document, pass));
        pass = write_pass(document, programs, pass);
    }
    json_end_object(document->json);
}

static void put_techniques(struct document *document)
{
    struct table programs = table_at(document, PROGRAMS, PROGRAM_SIZE, "programs");
    struct table techniques = table_at(document, TECHNIQUES, TECHNIQUE_SIZE, "techniques");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "techniques");
    for (size_t i = 0; i < techniques.count && document_ok(document); i++) {
        uint64_t technique = techniques.start + i * TECHNIQUE_SIZE;
        key_set_write(&keys, document->json, string_at(document, technique));
        write_technique(document, programs, technique);
    }
    json_end_object(document->json);
}

static void put_code(struct document *document)
{
    struct bytes effect = document_bytes(document, document_u32(document, 0),
                                         document_u32(document, sizeof(uint32_t)));
    resource_json_put_digest(document, effect, bytes_of("", 0));
}

static void write_class(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_names, put_techniques, put_code);
}

RESOURCE_READER(glacier_mate_reader, write_class, resource_name_is_valid, ".mate");
