/*
 *     FMDL       18 skeleton, 28 shapes, 38 materials, and in every version 50 user data
 *     FSKL       10 bones; its u32 flags and its u16 count of bones are as in skeleton_layout
 *     bone       name, user data, and in its last 0x38 bytes: u16 index, s16 parent, 8 bytes,
 *                u32 flags, 3 f32 scale, 4 f32 rotation, 3 f32 translation
 *     FSHP       10 vertex set, 18 meshes, 52 u16 material, u16 bone, 5A u8 weights a vertex,
 *                u8 count of meshes; those four are 12 further on before version 9
 *     mesh       24 u32 primitive, 2C u32 count of indices
 *     FVTX       08 attributes, 4C u8 their count, 50 u32 count of vertices
 *     attribute  name, u32 format, 4 bytes
 */
#include "format/document_errors.h"
#include "nintendo/models/bfres_file.h"

enum {
    SKELETON = 0x18,
    SHAPES = 0x28,
    MATERIALS = 0x38,
    VERSION_9_MATERIAL_NAMES = 0x48,
    USER_DATA = 0x50,
    BONES = 0x10,
    FLAG_EULER_ANGLES = 1 << 12,
    BONE_TAIL_SIZE = 0x38,
    VERTEX_SET = 0x10,
    MESHES = 0x18,
    MESH_SIZE = 0x38,
    ATTRIBUTE_SIZE = 16,
    TRIANGLES = 3,
    TRIANGLE_STRIP = 4,
};

struct model {
    const struct bfres *bfres;
    struct key_set bones, materials;
};

struct skeleton_layout {
    uint8_t flags, bone_count, bone_size;
};

static struct skeleton_layout skeleton_layout(unsigned version)
{
    if (version < 8)
        return (struct skeleton_layout){0x38, 0x3C, 0x50};
    if (version == 8)
        return (struct skeleton_layout){0x48, 0x4C, 0x60};
    return (struct skeleton_layout){0x04, 0x38, version == 9 ? 0x60 : 0x58};
}

static void write_bone(const struct model *model, uint64_t bone, uint64_t tail, bool has_angles)
{
    const struct document *document = model->bfres->document;
    struct json *json = document->json;
    int16_t parent = (int16_t)document_u16(document, tail + 2);
    json_begin_object(json);
    json_key(json, "parent");
    if (parent == -1)
        json_null(json);
    else
        key_set_write_reference(&model->bones, json, parent);
    json_put_bool(json, "visible", document_u32(document, tail + 0x0C) & 1);
    document_put_vector(document, "scale", tail + 0x10, 3);
    document_put_vector(document, "rotation", tail + 0x1C, has_angles ? 3 : 4);
    document_put_vector(document, "translation", tail + 0x2C, 3);
    bfres_put_user_data(model->bfres, bone + 8);
    json_end_object(json);
}

static void put_bones(struct model *model, uint64_t skeleton)
{
    const struct bfres *bfres = model->bfres;
    struct document *document = bfres->document;
    struct skeleton_layout layout = skeleton_layout(bfres->version);
    document_expect(document, skeleton, "FSKL", "a skeleton");
    bool has_angles = document_u32(document, skeleton + layout.flags) & FLAG_EULER_ANGLES;
    uint64_t bones = document_u64(document, skeleton + bfres->block_shift + BONES);
    size_t count = document_u16(document, skeleton + layout.bone_count);
    for (size_t i = 0; i < count && document_ok(document); i++)
        document_claim_key(document, &model->bones,
                           switch_name(document, bones + i * layout.bone_size));
    json_put_object(bfres->json, "bones");
    for (size_t i = 0; i < model->bones.keys.count && document_ok(document); i++) {
        uint64_t bone = bones + i * layout.bone_size;
        json_key_text(bfres->json, key_set_at(&model->bones, i));
        write_bone(model, bone, bone + layout.bone_size - BONE_TAIL_SIZE, has_angles);
    }
    json_end_object(bfres->json);
}

static void put_materials(struct model *model, uint64_t block)
{
    const struct bfres *bfres = model->bfres;
    struct document *document = bfres->document;
    size_t size = bfres->version < 9 ? 0xB8 : bfres->version == 9 ? 0xA8 : 0xB0;
    bool has_moved =
        bfres->version == 9 && document_u64(document, block + VERSION_9_MATERIAL_NAMES) != 0;
    struct switch_dictionary names =
        switch_dictionary(document, block + (has_moved ? VERSION_9_MATERIAL_NAMES : MATERIALS + 8));
    json_put_object(bfres->json, "materials");
    for (size_t i = 0; i < names.count && document_ok(document); i++) {
        bfres_write_key(bfres, &model->materials, switch_dictionary_name(names, i));
        struct json_mark mark = json_mark(bfres->json);
        json_begin_object(bfres->json);
        bfres_put_material(bfres, document_u64(document, block + MATERIALS) + i * size);
        json_end_object(bfres->json);
        document_recover_value(document, &mark);
    }
    json_end_object(bfres->json);
}

static void put_triangle_counts(const struct document *document, uint64_t meshes, size_t count)
{
    json_put_line_array(document->json, "triangles");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        uint32_t primitive = document_u32(document, meshes + i * MESH_SIZE + 0x24);
        uint32_t indices = document_u32(document, meshes + i * MESH_SIZE + 0x2C);
        if (primitive == TRIANGLES)
            json_number(document->json, indices / 3);
        else
            json_number(document->json,
                        primitive == TRIANGLE_STRIP && indices > 2 ? indices - 2 : 0);
    }
    json_end_array(document->json);
}

static void put_attributes(const struct bfres *bfres, uint64_t vertex_set)
{
    const struct document *document = bfres->document;
    uint64_t attribute = document_u64(document, vertex_set + 0x08);
    size_t count = document_u8(document, vertex_set + 0x4C);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_line_object(bfres->json, "attributes");
    for (size_t i = 0; i < count && document_ok(document); i++, attribute += ATTRIBUTE_SIZE) {
        bfres_write_key(bfres, &keys, attribute);
        document_write_hash(bfres->json, document_u16(document, attribute + 8), 2);
    }
    json_end_object(bfres->json);
}

static void write_shape(const struct model *model, uint64_t shape)
{
    const struct bfres *bfres = model->bfres;
    const struct document *document = bfres->document;
    struct json *json = bfres->json;
    document_expect(document, shape, "FSHP", "a shape");
    uint64_t block = shape + bfres->block_shift;
    uint64_t numbers = shape + (bfres->version < 9 ? 0x5E : 0x52);
    uint64_t vertex_set = document_u64(document, block + VERTEX_SET);
    document_expect(document, vertex_set, "FVTX", "a set of vertices");
    vertex_set += bfres->block_shift;
    json_begin_object(json);
    json_key(json, "material");
    key_set_write_reference(&model->materials, json, document_u16(document, numbers));
    json_key(json, "bone");
    key_set_write_reference(&model->bones, json, document_u16(document, numbers + 2));
    json_put_number(json, "weights_per_vertex", document_u8(document, numbers + 8));
    json_put_number(json, "vertices", document_u32(document, vertex_set + 0x50));
    put_triangle_counts(document, document_u64(document, block + MESHES),
                        document_u8(document, numbers + 9));
    put_attributes(bfres, vertex_set);
    json_end_object(json);
}

static void put_shapes(const struct model *model, uint64_t block)
{
    const struct bfres *bfres = model->bfres;
    struct document *document = bfres->document;
    size_t size = bfres->version < 9 ? 0x70 : 0x60;
    struct switch_dictionary names = switch_dictionary(document, block + SHAPES + 8);
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, "shapes");
    for (size_t i = 0; i < names.count && document_ok(document); i++) {
        bfres_write_key(bfres, &keys, switch_dictionary_name(names, i));
        struct json_mark mark = json_mark(bfres->json);
        write_shape(model, document_u64(document, block + SHAPES) + i * size);
        document_recover_value(document, &mark);
    }
    json_end_object(bfres->json);
}

void bfres_put_model(const struct bfres *bfres, uint64_t offset)
{
    struct model model = {bfres};
    uint64_t block = offset + bfres->block_shift;
    document_expect(bfres->document, offset, "FMDL", "a model");
    put_bones(&model, document_u64(bfres->document, block + SKELETON));
    put_materials(&model, block);
    put_shapes(&model, block);
    bfres_put_user_data(bfres, offset + USER_DATA);
    key_set_free(&model.bones);
    key_set_free(&model.materials);
}
