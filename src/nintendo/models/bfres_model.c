/* One model of a BFRES as JSON. */
#include "format/document_errors.h"
#include "nintendo/models/bfres_blocks.h"

enum {
    USER_DATA = 0x50,
    TRIANGLE_STRIP = 4,
};

struct model_keys {
    const struct bfres *bfres;
    struct key_set bones, materials;
};

static void write_bone(const struct model_keys *model, uint64_t bone, uint64_t tail,
                       bool has_angles)
{
    const struct document *document = model->bfres->document;
    struct json *json = document->json;
    int16_t parent = (int16_t)document_u16(document, tail + BONE_PARENT);
    json_begin_object(json);
    json_key(json, "parent");
    if (parent == -1)
        json_null(json);
    else
        key_set_write_reference(&model->bones, json, parent);
    json_put_bool(json, "visible", document_u32(document, tail + BONE_FLAGS) & 1);
    document_put_vector(document, "scale", tail + BONE_SCALE, 3);
    document_put_vector(document, "rotation", tail + BONE_ROTATION, has_angles ? 3 : 4);
    document_put_vector(document, "translation", tail + BONE_TRANSLATION, 3);
    bfres_put_user_data(model->bfres, bone + 8);
    json_end_object(json);
}

static void put_bones(struct model_keys *model, struct bfres_skeleton skeleton)
{
    const struct bfres *bfres = model->bfres;
    struct document *document = bfres->document;
    for (size_t i = 0; i < skeleton.bone_count && document_ok(document); i++)
        document_claim_key(document, &model->bones,
                           switch_name(document, skeleton.bones + i * skeleton.bone_size));
    json_put_object(bfres->json, "bones");
    for (size_t i = 0; i < model->bones.keys.count && document_ok(document); i++) {
        uint64_t bone = skeleton.bones + i * skeleton.bone_size;
        json_key_text(bfres->json, key_set_at(&model->bones, i));
        write_bone(model, bone, bone + skeleton.bone_size - BONE_TAIL_SIZE, skeleton.has_angles);
    }
    json_end_object(bfres->json);
}

static void put_materials(struct model_keys *model, struct bfres_list materials)
{
    const struct bfres *bfres = model->bfres;
    struct document *document = bfres->document;
    json_put_object(bfres->json, "materials");
    for (size_t i = 0; i < materials.names.count && document_ok(document); i++) {
        bfres_write_key(bfres, &model->materials, switch_dictionary_name(materials.names, i));
        struct json_mark mark = json_mark(bfres->json);
        json_begin_object(bfres->json);
        bfres_put_material(bfres, materials.first + i * materials.size);
        json_end_object(bfres->json);
        document_recover_value(document, &mark);
    }
    json_end_object(bfres->json);
}

static void put_triangle_counts(const struct document *document, uint64_t meshes, size_t count)
{
    json_put_line_array(document->json, "triangles");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        uint32_t primitive = document_u32(document, meshes + i * MESH_SIZE + MESH_PRIMITIVE);
        uint32_t indices = document_u32(document, meshes + i * MESH_SIZE + MESH_INDEX_COUNT);
        if (primitive == PRIMITIVE_TRIANGLES)
            json_number(document->json, indices / 3);
        else
            json_number(document->json,
                        primitive == TRIANGLE_STRIP && indices > 2 ? indices - 2 : 0);
    }
    json_end_array(document->json);
}

static void put_attributes(const struct bfres *bfres, const struct bfres_shape *shape)
{
    const struct document *document = bfres->document;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_line_object(bfres->json, "attributes");
    for (uint64_t i = 0; i < shape->attribute_count && document_ok(document); i++) {
        uint64_t attribute = shape->attributes + i * ATTRIBUTE_SIZE;
        bfres_write_key(bfres, &keys, attribute);
        document_write_hash(bfres->json, document_u16(document, attribute + ATTRIBUTE_FORMAT), 2);
    }
    json_end_object(bfres->json);
}

static void write_shape(const struct model_keys *model, struct bfres_shape shape)
{
    const struct bfres *bfres = model->bfres;
    struct json *json = bfres->json;
    json_begin_object(json);
    json_key(json, "material");
    key_set_write_reference(&model->materials, json, shape.material);
    json_key(json, "bone");
    key_set_write_reference(&model->bones, json, shape.bone);
    json_put_number(json, "weights_per_vertex", shape.weight_count);
    json_put_number(json, "vertices", shape.vertex_count);
    put_triangle_counts(bfres->document, shape.meshes, shape.mesh_count);
    put_attributes(bfres, &shape);
    json_end_object(json);
}

static void put_shapes(const struct model_keys *model, struct bfres_list shapes)
{
    const struct bfres *bfres = model->bfres;
    struct document *document = bfres->document;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(bfres->json, "shapes");
    for (size_t i = 0; i < shapes.names.count && document_ok(document); i++) {
        bfres_write_key(bfres, &keys, switch_dictionary_name(shapes.names, i));
        struct json_mark mark = json_mark(bfres->json);
        write_shape(model, bfres_shape_at(bfres, shapes.first + i * shapes.size));
        document_recover_value(document, &mark);
    }
    json_end_object(bfres->json);
}

void bfres_put_model(const struct bfres *bfres, uint64_t offset)
{
    struct model_keys model = {bfres};
    put_bones(&model, bfres_skeleton_of(bfres, offset));
    put_materials(&model, bfres_materials_of(bfres, offset));
    put_shapes(&model, bfres_shapes_of(bfres, offset));
    bfres_put_user_data(bfres, offset + USER_DATA);
    key_set_free(&model.bones);
    key_set_free(&model.materials);
}
