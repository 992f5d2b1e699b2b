/*
 * The nodes are the bones, their common root if there are any, and a node for each mesh. Vertices
 * are upright as they are, so that they also are in programs that ignore skins. Each array has an
 * accessor and a buffer view of one number.
 */
#include "media/model/gltf_json.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "base/memory.h"
#include "media/model/gltf_layout.h"

#define STRAY_NOTE "a mesh has no skin, since its joints are not the skeleton's"

enum {
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963,
    LONGEST_FLOAT = 32,
};

struct writer {
    const struct model *model;
    const struct mesh_facts *facts;
    struct json *json;
};

static void put_floats(struct json *json, const char *key, const float *values, size_t count)
{
    json_put_array(json, key);
    for (size_t i = 0; i < count; i++)
        json_float(json, values[i]);
    json_end_array(json);
}

static void put_name(struct json *json, struct bytes name)
{
    if (name.size > 0)
        json_put_text(json, "name", name);
}

static bool has_skin(const struct writer *writer, size_t mesh)
{
    return writer->model->meshes[mesh].skin.influence_count > 0 &&
           !(writer->facts && writer->facts[mesh].has_stray_joints);
}

static void put_asset(const struct writer *writer)
{
    const struct model *model = writer->model;
    struct json *json = writer->json;
    bool has_strays = !writer->facts;
    for (size_t i = 0; writer->facts && i < model->mesh_count; i++)
        has_strays |= writer->facts[i].has_stray_joints;
    json_put_object(json, "asset");
    json_put_string(json, "version", "2.0");
    json_put_string(json, "generator", "corefs");
    if (model->notes.count > 0 || has_strays) {
        json_put_object(json, "extras");
        json_put_array(json, "notes");
        for (size_t i = 0; i < model->notes.count; i++)
            json_text(json, model->notes.strings[i]);
        if (has_strays)
            json_string(json, STRAY_NOTE);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_object(json);
}

static void put_scene(const struct writer *writer)
{
    const struct model *model = writer->model;
    struct json *json = writer->json;
    size_t count = (model->bone_count > 0) + model->mesh_count;
    json_put_number(json, "scene", 0);
    json_put_array(json, "scenes");
    json_begin_object(json);
    if (count > 0) {
        json_put_array(json, "nodes");
        for (size_t i = 0; i < count; i++)
            json_number(json, (int64_t)(model->bone_count + i));
        json_end_array(json);
    }
    json_end_object(json);
    json_end_array(json);
}

/* For each bone and then the root. 0 ends a list, since bone 0 can only be the root's first. */
struct family {
    size_t first_child, next_sibling;
};

static void put_bone_nodes(const struct writer *writer, struct family *families)
{
    const struct model *model = writer->model;
    struct json *json = writer->json;
    size_t root = model->bone_count;
    for (size_t i = root; i-- > 0;) {
        int32_t parent = model->bones[i].parent;
        size_t *first = &families[parent == NONE ? root : (size_t)parent].first_child;
        families[i].next_sibling = *first;
        *first = i;
    }
    const struct bone root_bone = {
        bytes_of_string("skeleton"),
        .pose = model->is_z_up
                    ? (struct pose){{0}, {-(float)M_SQRT1_2, 0, 0, (float)M_SQRT1_2}, {1, 1, 1}}
                    : identity_pose};
    for (size_t i = 0; i <= root; i++) {
        const struct bone *bone = i < root ? &model->bones[i] : &root_bone;
        json_begin_object(json);
        put_name(json, bone->name);
        put_floats(json, "translation", bone->pose.translation, AXES);
        put_floats(json, "rotation", bone->pose.rotation, QUATERNION_SIZE);
        put_floats(json, "scale", bone->pose.scale, AXES);
        size_t child = families[i].first_child;
        if (child > 0 || i == root) {
            json_put_array(json, "children");
            do
                json_number(json, (int64_t)child);
            while ((child = families[child].next_sibling) > 0);
            json_end_array(json);
        }
        json_end_object(json);
    }
}

static void put_nodes(const struct writer *writer)
{
    const struct model *model = writer->model;
    struct json *json = writer->json;
    SCOPED_FREE struct family *families = memory_zeroed(model->bone_count + 1, sizeof *families);
    json->out->failed |= !families;
    json_put_array(json, "nodes");
    if (families && model->bone_count > 0)
        put_bone_nodes(writer, families);
    for (size_t i = 0; i < model->mesh_count; i++) {
        json_begin_object(json);
        put_name(json, model->meshes[i].name);
        json_put_number(json, "mesh", (int64_t)i);
        if (has_skin(writer, i))
            json_put_number(json, "skin", 0);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_skin(const struct writer *writer)
{
    struct json *json = writer->json;
    json_put_array(json, "skins");
    json_begin_object(json);
    json_put_number(json, "inverseBindMatrices", 0);
    json_put_array(json, "joints");
    for (size_t i = 0; i < writer->model->bone_count; i++)
        json_number(json, (int64_t)i);
    json_end_array(json);
    json_end_object(json);
    json_end_array(json);
}

/* `accessor` is the number of its first, and is moved past its last. */
static void write_primitive(const struct writer *writer, size_t number, int64_t *accessor)
{
    const struct mesh *mesh = &writer->model->meshes[number];
    struct json *json = writer->json;
    struct gltf_arrays arrays = gltf_arrays_of(mesh);
    json_begin_object(json);
    json_put_object(json, "attributes");
    for (const struct gltf_array *array = arrays.all; array->field != INDICES;
         array++, ++*accessor) {
        char key[sizeof "TEXCOORD_" + LONGEST_FLOAT];
        snprintf(key, sizeof key, "%s_%d", array->name, array->set);
        if (array->field < AT_JOINTS || has_skin(writer, number))
            json_put_number(json, array->set == NONE ? array->name : key, *accessor);
    }
    json_end_object(json);
    json_put_number(json, "indices", (*accessor)++);
    if (mesh->material != NONE)
        json_put_number(json, "material", mesh->material);
    json_end_object(json);
}

static void put_meshes(const struct writer *writer)
{
    struct json *json = writer->json;
    int64_t accessor = writer->model->bone_count > 0;
    json_put_array(json, "meshes");
    for (size_t i = 0; i < writer->model->mesh_count; i++) {
        json_begin_object(json);
        put_name(json, writer->model->meshes[i].name);
        json_put_array(json, "primitives");
        write_primitive(writer, i, &accessor);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void put_bounds(const struct writer *writer, size_t mesh)
{
    static const char padding[2 * AXES * LONGEST_FLOAT];
    const struct mesh_facts *facts = writer->facts ? &writer->facts[mesh] : &(struct mesh_facts){0};
    put_floats(writer->json, "min", facts->min, AXES);
    put_floats(writer->json, "max", facts->max, AXES);
    if (!writer->facts)
        buffer_append(writer->json->out, padding, sizeof padding);
}

/* An array, and its place among all. */
struct placed_array {
    const struct gltf_array *array;
    size_t mesh;
    int64_t number, offset;
};

static void put_accessor(const struct writer *writer, const struct placed_array *placed)
{
    static const char *const types[] = {
        [1] = "SCALAR", "VEC2", "VEC3", "VEC4", [MATRIX_FLOATS] = "MAT4"};
    const struct gltf_array *array = placed->array;
    json_put_number(writer->json, "bufferView", placed->number);
    json_put_number(writer->json, "componentType", array->type);
    json_put_number(writer->json, "count", array->count);
    json_put_string(writer->json, "type", types[array->components]);
    if (array->components == AXES && array->field == AT_POSITION)
        put_bounds(writer, placed->mesh);
}

static void put_buffer_view(const struct writer *writer, const struct placed_array *placed)
{
    const struct gltf_array *array = placed->array;
    json_put_number(writer->json, "buffer", 0);
    json_put_number(writer->json, "byteOffset", placed->offset);
    json_put_number(writer->json, "byteLength", array->size);
    if (array->components != MATRIX_FLOATS)
        json_put_number(writer->json, "target",
                        array->field == INDICES ? ELEMENT_ARRAY_BUFFER : ARRAY_BUFFER);
}

typedef void array_writer(const struct writer *writer, const struct placed_array *placed);

static void write_array(const struct writer *writer, array_writer *put, struct placed_array *placed,
                        const struct gltf_array *array)
{
    placed->array = array;
    json_begin_object(writer->json);
    put(writer, placed);
    json_end_object(writer->json);
    placed->number++;
    placed->offset += gltf_padded(array->size);
}

static void put_each_array(const struct writer *writer, const char *key, array_writer *put)
{
    const struct model *model = writer->model;
    const struct gltf_array matrices = {.components = MATRIX_FLOATS,
                                        GLTF_FLOAT,
                                        (uint32_t)model->bone_count,
                                        gltf_matrices_size(model)};
    struct placed_array placed = {0};
    json_put_array(writer->json, key);
    if (model->bone_count > 0)
        write_array(writer, put, &placed, &matrices);
    for (; placed.mesh < model->mesh_count; placed.mesh++) {
        struct gltf_arrays arrays = gltf_arrays_of(&model->meshes[placed.mesh]);
        for (size_t i = 0; i < arrays.count; i++)
            write_array(writer, put, &placed, &arrays.all[i]);
    }
    json_end_array(writer->json);
}

static void put_buffer(const struct writer *writer)
{
    put_each_array(writer, "accessors", put_accessor);
    put_each_array(writer, "bufferViews", put_buffer_view);
    json_put_array(writer->json, "buffers");
    json_begin_object(writer->json);
    json_put_number(writer->json, "byteLength", (int64_t)gltf_binary_size(writer->model));
    json_end_object(writer->json);
    json_end_array(writer->json);
}

/* Returns how many have a picture. Each of those has a texture, a sampler and an image. */
static int64_t put_materials(const struct writer *writer)
{
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND"};
    struct json *json = writer->json;
    int64_t picture_count = 0;
    json_put_array(json, "materials");
    for (size_t i = 0; i < writer->model->material_count; i++) {
        const struct material *material = &writer->model->materials[i];
        json_begin_object(json);
        put_name(json, material->name);
        json_put_object(json, "pbrMetallicRoughness");
        json_put_number(json, "metallicFactor", 0);
        if (material->picture.size > 0) {
            json_put_object(json, "baseColorTexture");
            json_put_number(json, "index", picture_count++);
            json_end_object(json);
        }
        json_end_object(json);
        json_put_string(json, "alphaMode", alpha_modes[material->alpha_mode]);
        if (material->alpha_mode == ALPHA_MASK)
            json_put_float(json, "alphaCutoff", material->alpha_cutoff);
        json_put_bool(json, "doubleSided", material->is_double_sided);
        json_end_object(json);
    }
    json_end_array(json);
    return picture_count;
}

typedef void picture_writer(struct json *json, const struct material *material, int64_t number);

static void put_texture(struct json *json, const struct material *material, int64_t number)
{
    (void)material;
    json_put_number(json, "sampler", number);
    json_put_number(json, "source", number);
}

static void put_sampler(struct json *json, const struct material *material, int64_t number)
{
    (void)number;
    static const int modes[] = {[WRAP_REPEAT] = 10497, [WRAP_MIRROR] = 33648, [WRAP_CLAMP] = 33071};
    json_put_number(json, "wrapS", modes[material->wrap[0]]);
    json_put_number(json, "wrapT", modes[material->wrap[1]]);
}

/* Only what a URI's path cannot have is escaped, since some programs do not undo that. */
static void put_image(struct json *json, const struct material *material, int64_t number)
{
    (void)number;
    SCOPED(buffer_free) struct buffer uri = buffer_empty(SIZE_MAX);
    for (size_t i = 0; i < material->picture.size; i++) {
        uint8_t byte = material->picture.data[i];
        if (isalnum(byte) || (byte != '\0' && strchr("/-._~!$&'()*+,;=@", byte)))
            buffer_append_byte(&uri, byte);
        else
            buffer_printf(&uri, "%%%02X", byte);
    }
    json->out->failed |= uri.failed;
    json_put_text(json, "uri", buffer_bytes(&uri));
}

static void put_each_picture(const struct writer *writer, const char *key, picture_writer *put)
{
    int64_t number = 0;
    json_put_array(writer->json, key);
    for (size_t i = 0; i < writer->model->material_count; i++) {
        if (writer->model->materials[i].picture.size == 0)
            continue;
        json_begin_object(writer->json);
        put(writer->json, &writer->model->materials[i], number++);
        json_end_object(writer->json);
    }
    json_end_array(writer->json);
}

/* glTF allows no empty array. */
void gltf_json_write(const struct model *model, const struct mesh_facts *facts, struct buffer *out)
{
    struct json json = json_writer(out);
    const struct writer writer = {model, facts, &json};
    json_begin_line_object(&json);
    put_asset(&writer);
    put_scene(&writer);
    if (model->bone_count + model->mesh_count > 0) {
        put_nodes(&writer);
        put_buffer(&writer);
    }
    if (model->bone_count > 0)
        put_skin(&writer);
    if (model->mesh_count > 0)
        put_meshes(&writer);
    if (model->material_count > 0 && put_materials(&writer) > 0) {
        put_each_picture(&writer, "textures", put_texture);
        put_each_picture(&writer, "samplers", put_sampler);
        put_each_picture(&writer, "images", put_image);
    }
    json_end_object(&json);
}
