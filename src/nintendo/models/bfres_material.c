/*
 * FMAT, a material. Up to version 9:
 *
 *     material     10 render infos, 20 shader record, 30 texture names, 40 samplers, 50 parameters,
 *                  60 their values, 68 user data
 *     shader       names of the archive and the model; pairs for attributes, samplers and options
 *     render info  name, pointer to the values, u16 count, u8 type
 *     parameter    08 name, u8 type, 12 u16 offset among the values
 *
 * In version 10, materials share a description, and have only values:
 *
 *     material     10 shader record, 20 texture names, 30 samplers, 40 values of render infos,
 *                  48 their u16 counts, 50 their u16 offsets, 58 values of parameters,
 *                  70 user data
 *     description  names of the archive and the model, 10 render infos (name, u8 type),
 *                  20 parameters (08 name, u16 offset, u8 type), 30 dictionaries of attributes,
 *                  samplers and options, 48 u16 counts of render infos and parameters
 *     shader       description, 08 attribute names and their u8 key numbers, 18 the same for
 *                  samplers, 28 bits of options, names of the others, u16 key numbers of both,
 *                  44 u8 counts of attributes and samplers, u16 counts of boolean options and
 *                  of all
 */
#include "base/memory.h"
#include "nintendo/models/bfres_blocks.h"
#include "nintendo/references.h"
#include "text/text.h"

enum {
    FIRST_MATRIX_TYPE = 16,
    FIRST_TRANSFORM_TYPE = 28,
    FIRST_TEXTURE_TRANSFORM_TYPE = 30,
    LAST_TYPE = 31,
};

static const char *const assignment_keys[] = {"attributes", "samplers", "options"};

static void put_textures(const struct bfres *bfres, uint64_t material)
{
    uint64_t textures_at = bfres_textures_field(bfres, material);
    uint64_t samplers_at = bfres_samplers_field(bfres, material);
    struct document *document = bfres->document;
    struct json *json = bfres->json;
    struct switch_dictionary names = switch_dictionary(document, samplers_at + 8);
    bool is_of_tears = bfres->flags != 0 || text_ends_with_nocase(document->subject->name, ".mc");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(json, "textures");
    for (size_t i = 0; i < names.count && document_ok(document); i++) {
        struct bytes name = switch_name(document, document_u64(document, textures_at) + 8 * i);
        uint64_t sampler = document_u64(document, samplers_at) + i * SAMPLER_SIZE;
        bfres_write_key(bfres, &keys, switch_dictionary_name(names, i));
        json_begin_line_object(json);
        json_put_text(json, "name", name);
        json_put_array(json, "wrap");
        json_number(json, document_u8(document, sampler));
        json_number(json, document_u8(document, sampler + 1));
        json_end_array(json);
        json_end_object(json);
        refer_to_file(document, "TexToGo/", name, ".txtg",
                      is_of_tears ? REFERENCE_BY_PATH : REFERENCE_BY_GUESS);
    }
    json_end_object(json);
}

static void put_shader_names(const struct bfres *bfres, uint64_t record)
{
    json_key(bfres->json, "shader_archive");
    bfres_write_name(bfres, record);
    json_key(bfres->json, "shading_model");
    bfres_write_name(bfres, record + 8);
}

/* The first 16 types are bool, s32, u32 and f32, each with 1 to 4 components. */
static size_t component_count(unsigned type)
{
    if (type < FIRST_MATRIX_TYPE)
        return type % 4 + 1;
    if (type < FIRST_TRANSFORM_TYPE)
        return (type / 4 - 2) * (type % 4 + 1);
    return type == FIRST_TRANSFORM_TYPE ? 5 : type < FIRST_TEXTURE_TRANSFORM_TYPE ? 9 : 6;
}

static void write_parameter(const struct bfres *bfres, unsigned type, uint64_t offset)
{
    struct json *json = bfres->json;
    struct cursor in = document_at(bfres->document, offset);
    if (type > LAST_TYPE)
        cursor_fail(&in, "a parameter has the unknown type %u", type);
    size_t count = component_count(type);
    if (count > 1)
        json_begin_line_array(json);
    for (size_t i = 0; i < count; i++) {
        if (type < 4)
            json_bool(json, cursor_u32(&in) != 0);
        else if (type < 8)
            json_number(json, cursor_signed(&in, 4));
        else if (type < 12 || (type >= FIRST_TEXTURE_TRANSFORM_TYPE && i == 0))
            json_number(json, cursor_u32(&in));
        else
            json_float(json, cursor_f32(&in));
    }
    if (count > 1)
        json_end_array(json);
}

static void put_parameters(const struct bfres *bfres, uint64_t parameter, size_t count,
                           uint64_t values)
{
    const struct document *document = bfres->document;
    bool is_shared = bfres->version == 10;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, "parameters");
    for (size_t i = 0; i < count && document_ok(document); i++, parameter += is_shared ? 24 : 32) {
        bfres_write_key(bfres, &keys, parameter + 8);
        write_parameter(bfres, document_u8(document, parameter + (is_shared ? 0x12 : 0x10)),
                        values + document_u16(document, parameter + (is_shared ? 0x10 : 0x12)));
    }
    json_end_object(bfres->json);
}

static void put_own_assignments(const struct bfres *bfres, const char *key, uint64_t pair)
{
    struct document *document = bfres->document;
    struct switch_dictionary names = switch_dictionary(document, pair + 8);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, key);
    for (size_t i = 0; i < names.count && document_ok(document); i++) {
        bfres_write_key(bfres, &keys, switch_dictionary_name(names, i));
        bfres_write_name(bfres, document_u64(document, pair) + 8 * i);
    }
    json_end_object(bfres->json);
}

static void put_own_render_infos(const struct bfres *bfres, uint64_t pair)
{
    struct document *document = bfres->document;
    size_t count = switch_dictionary(document, pair + 8).count;
    uint64_t info = document_u64(document, pair);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, "render_info");
    for (size_t i = 0; i < count && document_ok(document); i++, info += 24) {
        bfres_write_key(bfres, &keys, info);
        bfres_write_values(bfres, document_u8(document, info + 0x12),
                           document_u64(document, info + 8), document_u16(document, info + 0x10));
    }
    json_end_object(bfres->json);
}

static void put_early_material(const struct bfres *bfres, uint64_t block)
{
    struct document *document = bfres->document;
    uint64_t shader = document_u64(document, block + 0x20);
    if (shader != 0) {
        put_shader_names(bfres, shader);
        for (size_t i = 0; i < COUNT_OF(assignment_keys); i++)
            put_own_assignments(bfres, assignment_keys[i], shader + 0x10 + 16 * i);
    }
    put_own_render_infos(bfres, block + 0x10);
    put_parameters(bfres, document_u64(document, block + 0x50),
                   switch_dictionary(document, block + 0x58).count,
                   document_u64(document, block + 0x60));
    bfres_put_user_data(bfres, block + 0x68);
}

/* The values that a material of version 10 gives to some of its description's keys. */
struct assignments {
    uint64_t bits, names, key_numbers;
    size_t bit_count, count;
    unsigned key_number_size;
};

static void put_assignments(const struct bfres *bfres, size_t kind, uint64_t description,
                            struct assignments values)
{
    struct document *document = bfres->document;
    struct switch_dictionary names = switch_dictionary(document, description + 0x30 + 8 * kind);
    struct cursor numbers = document_at(document, values.key_numbers);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, assignment_keys[kind]);
    for (size_t i = 0; i < values.count && document_ok(document); i++) {
        size_t number =
            values.key_numbers == 0 ? i : (size_t)cursor_unsigned(&numbers, values.key_number_size);
        if (number < names.count)
            bfres_write_key(bfres, &keys, switch_dictionary_name(names, number));
        else
            key_set_write_number(&keys, bfres->json, number);
        if (i < values.bit_count)
            json_bool(bfres->json, document_u8(document, values.bits + i / 8) >> i % 8 & 1);
        else
            bfres_write_name(bfres, values.names + 8 * (i - values.bit_count));
    }
    json_end_object(bfres->json);
}

static void put_shared_render_infos(const struct bfres *bfres, uint64_t block, uint64_t description)
{
    const struct document *document = bfres->document;
    size_t count = document_u16(document, description + 0x48);
    uint64_t info = document_u64(document, description + 0x10);
    uint64_t values = document_u64(document, block + 0x40);
    uint64_t counts = document_u64(document, block + 0x48);
    uint64_t offsets = document_u64(document, block + 0x50);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, "render_info");
    for (size_t i = 0; i < count && document_ok(document); i++, info += 16) {
        bfres_write_key(bfres, &keys, info);
        bfres_write_values(bfres, document_u8(document, info + 8),
                           values + document_u16(document, offsets + 2 * i),
                           document_u16(document, counts + 2 * i));
    }
    json_end_object(bfres->json);
}

static void put_shared_shader(const struct bfres *bfres, uint64_t block, uint64_t shader)
{
    const struct document *document = bfres->document;
    uint64_t description = document_u64(document, shader);
    put_shader_names(bfres, description);
    for (size_t kind = 0; kind < 2; kind++) {
        put_assignments(bfres, kind, description,
                        (struct assignments){
                            .names = document_u64(document, shader + 0x08 + 16 * kind),
                            .key_numbers = document_u64(document, shader + 0x10 + 16 * kind),
                            .count = document_u8(document, shader + 0x44 + kind),
                            .key_number_size = 1,
                        });
    }
    put_assignments(bfres, 2, description,
                    (struct assignments){
                        .bits = document_u64(document, shader + 0x28),
                        .names = document_u64(document, shader + 0x30),
                        .key_numbers = document_u64(document, shader + 0x38),
                        .bit_count = document_u16(document, shader + 0x46),
                        .count = document_u16(document, shader + 0x48),
                        .key_number_size = 2,
                    });
    put_shared_render_infos(bfres, block, description);
    put_parameters(bfres, document_u64(document, description + 0x20),
                   document_u16(document, description + 0x4A),
                   document_u64(document, block + 0x58));
}

void bfres_put_material(const struct bfres *bfres, uint64_t offset)
{
    document_expect(bfres->document, offset, "FMAT", "a material");
    put_textures(bfres, offset);
    if (bfres->version < 10) {
        put_early_material(bfres, offset + bfres->block_shift);
        return;
    }
    uint64_t shader = document_u64(bfres->document, offset + 0x10);
    if (shader != 0)
        put_shared_shader(bfres, offset, shader);
    bfres_put_user_data(bfres, offset + 0x70);
}
