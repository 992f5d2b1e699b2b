#include "nintendo/models/bfres_scene.h"

#include <stdio.h>

#include "base/memory.h"
#include "nintendo/models/bfres.h"
#include "nintendo/models/bfres_blocks.h"

#define COLOUR_SAMPLER "_a0"

enum {
    BUFFER_RECORD = 0xB0, /* in the header; 0x90 before version 9 */
    EARLY_BUFFER_RECORD = 0x90,
    BUFFER_SIZES = 0x30, /* in a vertex set */
    BUFFER_STRIDES = 0x38,
    FIRST_BUFFER = 0x48,
    BUFFER_COUNT = 0x4D,
    BUFFER_ALIGNMENT = 0x56,
    USUAL_ALIGNMENT = 8,
    BUFFER_FIELD_SIZE = 16,
    ATTRIBUTE_OFFSET = 12,
    ATTRIBUTE_BUFFER = 14,
    WIDEST_INDEX_TYPE = 2,
};

/* One model of the file, as it is added. */
struct builder {
    const struct bfres *bfres;
    struct document *document;
    struct model *model;
    texture_linker *link_texture;
    uint64_t base;    /* of all vertices and indices */
    struct skin skin; /* with the matrix list */
    size_t first_material, material_count;
};

bool bfres_has_models(struct bytes head)
{
    return bytes_start_with(head, BFRES_SWITCH_MAGIC) &&
           head.size >= BFRES_MODELS + sizeof(uint64_t) &&
           load_u64(head.data + BFRES_MODELS, ORDER_LITTLE) != 0;
}

static void read_floats(const struct document *document, uint64_t at, float *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = document_f32(document, at + i * sizeof *values);
}

static void add_bone(const struct builder *builder, const struct bfres_skeleton *skeleton,
                     size_t number)
{
    struct document *document = builder->document;
    struct model *model = builder->model;
    uint64_t at = skeleton->bones + number * skeleton->bone_size;
    uint64_t tail = at + skeleton->bone_size - BONE_TAIL_SIZE;
    int16_t parent = (int16_t)document_u16(document, tail + BONE_PARENT);
    struct bone bone = {switch_name(document, at),
                        parent < 0 ? NONE : (int32_t)builder->skin.first_bone + parent};
    read_floats(document, tail + BONE_SCALE, bone.pose.scale, AXES);
    read_floats(document, tail + BONE_ROTATION, bone.pose.rotation, QUATERNION_SIZE);
    read_floats(document, tail + BONE_TRANSLATION, bone.pose.translation, AXES);
    if (skeleton->has_angles)
        rotation_of_angles(bone.pose.rotation, bone.pose.rotation);
    struct transform world = transform_of_pose(&bone.pose);
    if (bone.parent != NONE && (size_t)bone.parent < model->bone_count)
        world = transform_multiply(&model->bones[bone.parent].world, &world);
    bone.inverse_bind = transform_invert(&world);
    if (document_ok(document))
        model_add_bone(model, &bone, document->error);
}

static void add_skeleton(struct builder *builder, struct bfres_skeleton skeleton)
{
    struct document *document = builder->document;
    size_t count = document_count(document, skeleton.matrix_list, skeleton.matrix_count,
                                  sizeof(uint16_t), "matrices");
    uint16_t *list = arena_new(&builder->model->arena, count + 1, sizeof *list);
    if (!list)
        error_no_memory(document->error);
    for (size_t i = 0; list && i < count; i++)
        list[i] = document_u16(document, skeleton.matrix_list + i * sizeof *list);
    builder->skin = (struct skin){0, (uint32_t)builder->model->bone_count,
                                  (uint32_t)skeleton.bone_count, list, count};
    for (size_t i = 0; i < skeleton.bone_count && document_ok(document); i++)
        add_bone(builder, &skeleton, i);
}

static void link_colour(const struct builder *builder, uint64_t at, struct material *material,
                        struct buffer *link)
{
    struct document *document = builder->document;
    uint64_t samplers = bfres_samplers_field(builder->bfres, at);
    struct switch_dictionary names = switch_dictionary(document, samplers + sizeof(uint64_t));
    size_t number = 0;
    while (number < names.count &&
           !bytes_equal(switch_name(document, switch_dictionary_name(names, number)),
                        bytes_of_string(COLOUR_SAMPLER)))
        number++;
    if (number == names.count)
        return;
    uint64_t textures = document_u64(document, bfres_textures_field(builder->bfres, at));
    struct bytes stored = switch_name(document, textures + number * sizeof(uint64_t));
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", (int)stored.size, stored.data);
    for (size_t i = 0; i < COUNT_OF(material->wrap); i++) {
        uint8_t wrap =
            document_u8(document, document_u64(document, samplers) + number * SAMPLER_SIZE + i);
        material->wrap[i] = MIN(wrap, WRAP_CLAMP);
    }
    if (builder->link_texture(document->subject, name, link))
        material->picture = buffer_bytes(link);
    else
        model_note(builder->model,
                   "the texture %s has no picture in the mount; open the whole game, with -o mod= "
                   "for a mod",
                   name);
}

static void add_materials(struct builder *builder, struct bfres_list materials)
{
    struct document *document = builder->document;
    builder->first_material = builder->model->material_count;
    for (size_t i = 0; i < materials.names.count && document_ok(document); i++) {
        SCOPED(buffer_free) struct buffer link = buffer_empty(SIZE_MAX);
        struct material material = {
            switch_name(document, switch_dictionary_name(materials.names, i))};
        link_colour(builder, materials.first + i * materials.size, &material, &link);
        model_note_error(builder->model, "a material has no texture", document->error);
        if (model_add_material(builder->model, &material) == NONE)
            break;
    }
    builder->material_count = builder->model->material_count - builder->first_material;
}

/* Sets its `target`, and the most components that are of use. False if it is of none. */
static bool find_target(struct bytes name, struct attribute *attribute)
{
    static const struct {
        uint8_t letter;
        unsigned field, size, set_count;
    } kinds[] = {
        {'p', AT_POSITION, AXES, 1},
        {'n', AT_NORMAL, AXES, 1},
        {'u', AT_UVS, 2, MAX_UV_SETS},
        {'i', AT_JOINTS, MAX_COMPONENTS, MAX_INFLUENCES / MAX_COMPONENTS},
        {'w', AT_WEIGHTS, MAX_COMPONENTS, MAX_INFLUENCES / MAX_COMPONENTS},
    };
    for (size_t i = 0; name.size == 3 && name.data[0] == '_' && i < COUNT_OF(kinds); i++) {
        unsigned set = name.data[2] - (unsigned)'0';
        if (name.data[1] == kinds[i].letter && set < kinds[i].set_count) {
            *attribute = (struct attribute){kinds[i].field + set * kinds[i].size, kinds[i].size};
            return true;
        }
    }
    return false;
}

/* A format is a layout in its second byte, and a type of number in its first. */
static bool read_format(uint32_t format, struct attribute *attribute)
{
    static const struct {
        uint8_t count, bits;
    } layouts[] = {
        [0x02] = {1, 8},  [0x09] = {2, 8},  [0x0B] = {4, 8},  [0x0A] = {1, 16},
        [0x12] = {2, 16}, [0x15] = {4, 16}, [0x14] = {1, 32}, [0x16] = {1, 32},
        [0x17] = {2, 32}, [0x18] = {3, 32}, [0x19] = {4, 32}, [0x0E] = {3, PACKED_BITS},
    };
    static const enum component_type types[] = {
        COMPONENT_UNORM, COMPONENT_SNORM, COMPONENT_UNSIGNED, COMPONENT_SIGNED, COMPONENT_FLOAT};
    uint32_t layout = format >> 8 & UINT8_MAX;
    uint32_t type = (format & UINT8_MAX) - 1;
    if (layout >= COUNT_OF(layouts) || layouts[layout].count == 0 || type >= COUNT_OF(types))
        return false;
    attribute->count = MIN(attribute->count, layouts[layout].count);
    attribute->bits = layouts[layout].bits;
    attribute->type = types[type];
    return attribute->type != COMPONENT_FLOAT || attribute->bits >= 16;
}

/* Each buffer starts where the one before ends, rounded up. */
static void locate_attribute(const struct builder *builder, uint64_t set, uint64_t at,
                             struct attribute *attribute)
{
    const struct document *document = builder->document;
    uint64_t buffer = document_u8(document, at + ATTRIBUTE_BUFFER);
    uint64_t stated =
        builder->bfres->version == 10 ? document_u16(document, set + BUFFER_ALIGNMENT) : 0;
    uint64_t alignment = stated > 0 ? stated : USUAL_ALIGNMENT;
    if (buffer >= document_u8(document, set + BUFFER_COUNT))
        format_error(document->error, at, "an attribute is in a buffer that is not there");
    uint64_t offset = builder->base + document_u32(document, set + FIRST_BUFFER);
    for (uint64_t i = 0; i < buffer; i++) {
        offset += document_u32(document,
                               document_u64(document, set + BUFFER_SIZES) + i * BUFFER_FIELD_SIZE);
        offset = round_up(offset, alignment);
    }
    attribute->stream = builder->model->file;
    attribute->offset = offset + document_u16(document, at + ATTRIBUTE_OFFSET);
    attribute->stride = document_u32(document, document_u64(document, set + BUFFER_STRIDES) +
                                                   buffer * BUFFER_FIELD_SIZE);
}

static void add_attributes(const struct builder *builder, const struct bfres_shape *shape,
                           struct mesh *mesh)
{
    const struct document *document = builder->document;
    for (uint64_t i = 0; i < shape->attribute_count && document_ok(document); i++) {
        uint64_t at = shape->attributes + i * ATTRIBUTE_SIZE;
        uint32_t format = document_u32(document, at + ATTRIBUTE_FORMAT);
        struct attribute attribute;
        if (!find_target(switch_name(document, at), &attribute) ||
            (shape->weight_count == 0 && attribute.target >= AT_JOINTS))
            continue;
        bool is_optional = attribute.target != AT_POSITION && attribute.target < AT_JOINTS;
        if (!read_format(format, &attribute)) {
            format_error(document->error, at, "an attribute has the unknown format 0x%04x", format);
            if (is_optional)
                model_note_error(builder->model, "normals or UVs are left out", document->error);
            continue;
        }
        locate_attribute(builder, shape->vertex_set, at, &attribute);
        mesh_add_attribute(mesh, &attribute);
    }
}

/* With no weights a vertex is in the space of the shape's bone, and with one in that of its own. */
static struct skin skin_of(const struct builder *builder, const struct bfres_shape *shape)
{
    struct skin skin = builder->skin;
    if (skin.bone_count == 0)
        return (struct skin){0};
    skin.influence_count = MIN(MAX(shape->weight_count, 1), MAX_INFLUENCES);
    skin.is_in_bone_space = skin.implies_first_weight = shape->weight_count <= 1;
    if (shape->weight_count == 0) {
        uint16_t *bone = arena_new(&builder->model->arena, 1, sizeof *bone);
        if (bone)
            *bone = shape->bone;
        skin.bones_of_joints = bone;
        skin.joint_count = 1;
    }
    return skin;
}

static void add_shape(const struct builder *builder, struct bytes name, struct bfres_shape shape)
{
    struct document *document = builder->document;
    if (shape.mesh_count == 0)
        return;
    uint32_t index_type = document_u32(document, shape.meshes + MESH_INDEX_TYPE);
    if (document_u32(document, shape.meshes + MESH_PRIMITIVE) != PRIMITIVE_TRIANGLES ||
        index_type > WIDEST_INDEX_TYPE) {
        format_error(document->error, shape.meshes, "it is not a list of triangles");
        return;
    }
    struct mesh mesh = mesh_default();
    mesh.name = name;
    if (shape.material < builder->material_count)
        mesh.material = (int32_t)(builder->first_material + shape.material);
    mesh.vertex_count = shape.vertex_count;
    mesh.index_count = document_u32(document, shape.meshes + MESH_INDEX_COUNT);
    mesh.indices = (struct index_list){
        builder->model->file, builder->base + document_u32(document, shape.meshes + MESH_INDICES),
        1U << index_type, document_u32(document, shape.meshes + MESH_FIRST_VERTEX)};
    mesh.skin = skin_of(builder, &shape);
    add_attributes(builder, &shape, &mesh);
    if (document_ok(document))
        model_add_mesh(builder->model, &mesh, document->error);
}

static void add_model(struct builder *builder, uint64_t at)
{
    const struct bfres *bfres = builder->bfres;
    struct document *document = builder->document;
    add_skeleton(builder, bfres_skeleton_of(bfres, at));
    if (!document_ok(document) || bfres_lacks_geometry(bfres))
        return;
    add_materials(builder, bfres_materials_of(bfres, at));
    struct bfres_list shapes = bfres_shapes_of(bfres, at);
    for (size_t i = 0; i < shapes.names.count && document_ok(document); i++) {
        add_shape(builder, switch_name(document, switch_dictionary_name(shapes.names, i)),
                  bfres_shape_at(bfres, shapes.first + i * shapes.size));
        if (is_format_error(document->error)) /* the JSON does not look at the buffers */
            context_log(document->subject->context, document->error);
        model_note_error(builder->model, "a shape is left out", document->error);
    }
}

/* A tool that unpacks the mesh codec puts the offset after the file's stated end. */
static uint64_t find_base(const struct bfres *bfres)
{
    const struct document *document = bfres->document;
    uint64_t size = document_u32(document, SWITCH_SIZE_OFFSET);
    if (bfres->flags & BFRES_HAS_EXTERNAL_GEOMETRY)
        return document_u32(document, round_up(size, USUAL_ALIGNMENT));
    uint64_t record =
        document_u64(document, bfres->version < 9 ? EARLY_BUFFER_RECORD : BUFFER_RECORD);
    return record != 0 ? document_u64(document, record + sizeof(uint64_t)) : document->file.size;
}

void bfres_read_scene(struct document *document, struct model *model, texture_linker *link_texture)
{
    if (!bfres_has_models(document->file))
        return;
    SCOPED(bfres_close) struct bfres bfres;
    if (!bfres_open(&bfres, document))
        return;
    struct builder builder = {&bfres, document, model, link_texture};
    if (bfres_lacks_geometry(&bfres))
        model_note(model, "it has only its skeleton: " BFRES_NO_GEOMETRY);
    else
        builder.base = find_base(&bfres);
    size_t count = switch_dictionary(document, BFRES_MODELS + sizeof(uint64_t)).count;
    for (size_t i = 0; i < count && document_ok(document); i++)
        add_model(&builder, document_u64(document, BFRES_MODELS) + i * BFRES_MODEL_SIZE);
}
