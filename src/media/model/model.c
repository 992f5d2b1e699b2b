#include "media/model/model.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"

#define MAX_MESH_VERTICES (2 * MIB)
#define MAX_MODEL_ITEMS (16 * MIB) /* vertices and indices, which meshes may share */

enum {
    MAX_MESHES = 1 << 14,
    MAX_NOTES = 64,
    MAX_NAME_SIZE = 1024,
};

struct model *model_new(struct error *error)
{
    return memory_zeroed_or_error(1, sizeof(struct model), error);
}

void model_free(struct model *model)
{
    if (!model)
        return;
    for (size_t i = 0; i < model->stream_count; i++)
        stream_release(model->streams[i]);
    free(model->streams);
    free(model->meshes);
    free(model->bones);
    free(model->materials);
    string_set_free(&model->notes);
    arena_free(&model->arena);
    free(model);
}

size_t model_footprint(const struct model *model)
{
    size_t size = sizeof *model + model->mesh_capacity * sizeof *model->meshes +
                  model->bone_capacity * sizeof *model->bones +
                  model->material_capacity * sizeof *model->materials +
                  string_set_footprint(&model->notes) + model->arena.footprint;
    for (size_t i = 0; i < model->stream_count; i++)
        size += model->streams[i]->footprint;
    return size;
}

struct stream *model_keep(struct model *model, struct stream *stream)
{
    for (size_t i = 0; i < model->stream_count; i++) {
        if (model->streams[i] == stream)
            return stream;
    }
    if (!stream || !ARRAY_RESERVE(model->streams, model->stream_capacity, model->stream_count + 1))
        return NULL;
    return model->streams[model->stream_count++] = stream_retain(stream);
}

struct mesh mesh_default(void)
{
    return (struct mesh){.material = NONE, .transform = identity_transform};
}

void mesh_add_attribute(struct mesh *mesh, const struct attribute *attribute)
{
    if (mesh->attribute_count < MAX_ATTRIBUTES && attribute->count > 0)
        mesh->attributes[mesh->attribute_count++] = *attribute;
}

uint64_t attribute_extent(const struct attribute *attribute, uint32_t vertex_count)
{
    unsigned size = attribute->bits == PACKED_BITS ? sizeof(uint32_t)
                                                   : attribute->count * attribute->bits / CHAR_BIT;
    return (uint64_t)(vertex_count - 1) * attribute->stride + size;
}

bool mesh_has(const struct mesh *mesh, unsigned field)
{
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        if (mesh->attributes[i].target == field)
            return true;
    }
    return false;
}

static struct bytes keep_name(struct model *model, struct bytes name)
{
    return name.size > 0
               ? arena_copy_bytes(&model->arena, bytes_of(name.data, MIN(name.size, MAX_NAME_SIZE)))
               : bytes_of("", 0);
}

/* A stream is NULL if memory was short. */
static bool check_range(const struct stream *stream, uint64_t offset, uint64_t size,
                        struct error *error)
{
    return stream ? stream_has_range(stream, offset, size, error) : error_no_memory(error);
}

static bool check_mesh(const struct model *model, const struct mesh *mesh, struct error *error)
{
    if (mesh->vertex_count > MAX_MESH_VERTICES || model->mesh_count == MAX_MESHES ||
        model->item_count + mesh->vertex_count + mesh->index_count > MAX_MODEL_ITEMS)
        return format_error(error, NO_OFFSET, "it passes the limits on the size of a model");
    if (mesh->vertex_count == 0 || !(mesh->generate || mesh_has(mesh, AT_POSITION)))
        return format_error(error, NO_OFFSET, "it has triangles but no positions");
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        const struct attribute *attribute = &mesh->attributes[i];
        if (attribute->target == AT_POSITION && attribute->stride < attribute_extent(attribute, 1))
            return format_error(error, attribute->offset, "its positions overlap");
        if (!check_range(attribute->stream, attribute->offset,
                         attribute_extent(attribute, mesh->vertex_count), error))
            return false;
    }
    const struct index_list *indices = &mesh->indices;
    return mesh->generate || check_range(indices->stream, indices->offset,
                                         (uint64_t)mesh->index_count * indices->width, error);
}

/* A texture needs coordinates. */
static int32_t without_picture(struct model *model, int32_t number)
{
    if (number == NONE || model->materials[number].picture.size == 0)
        return number;
    struct material plain = model->materials[number];
    plain.picture.size = 0;
    return model_add_material(model, &plain);
}

bool model_add_mesh(struct model *model, const struct mesh *mesh, struct error *error)
{
    if (mesh->index_count < 3)
        return true;
    if (!check_mesh(model, mesh, error))
        return false;
    if (!ARRAY_RESERVE(model->meshes, model->mesh_capacity, model->mesh_count + 1))
        return error_no_memory(error);
    struct mesh *added = &model->meshes[model->mesh_count++];
    *added = *mesh;
    added->name = keep_name(model, mesh->name);
    if (!mesh_has(mesh, AT_UVS))
        added->material = without_picture(model, mesh->material);
    added->index_count -= added->index_count % 3;
    model->item_count += (uint64_t)mesh->vertex_count + mesh->index_count;
    return true;
}

static bool is_finite(const struct transform *transform)
{
    for (size_t i = 0; i < AXES; i++) {
        for (size_t j = 0; j <= AXES; j++) {
            if (!isfinite((float)transform->rows[i][j]))
                return false;
        }
    }
    return true;
}

bool model_add_bone(struct model *model, const struct bone *bone, struct error *error)
{
    if (model->bone_count == MAX_BONES)
        return format_error(error, NO_OFFSET, "it has more than %d bones", MAX_BONES);
    if (bone->parent < NONE || bone->parent >= (int32_t)model->bone_count)
        return format_error(error, NO_OFFSET, "a bone comes before its parent");
    struct bone added = *bone;
    added.world = transform_of_pose(&bone->pose);
    if (!is_finite(&added.world) || !is_finite(&bone->inverse_bind) ||
        !vector_normalise(added.pose.rotation, QUATERNION_SIZE))
        return format_error(error, NO_OFFSET, "a bone's transform is not a number");
    if (bone->parent != NONE)
        added.world = transform_multiply(&model->bones[bone->parent].world, &added.world);
    added.name = keep_name(model, bone->name);
    if (!ARRAY_RESERVE(model->bones, model->bone_capacity, model->bone_count + 1))
        return error_no_memory(error);
    model->bones[model->bone_count++] = added;
    return true;
}

int32_t model_add_material(struct model *model, const struct material *material)
{
    if (model->material_count == MAX_MESHES ||
        !ARRAY_RESERVE(model->materials, model->material_capacity, model->material_count + 1))
        return NONE;
    struct material *added = &model->materials[model->material_count];
    *added = *material;
    added->name = keep_name(model, material->name);
    if (material->picture.size > 0)
        added->picture = arena_copy_bytes(&model->arena, material->picture);
    return (int32_t)model->material_count++;
}

void model_note(struct model *model, const char *format, ...)
{
    char text[2 * ERROR_TEXT_SIZE] = "further notes are left out";
    va_list args;
    va_start(args, format);
    if (model->notes.count < MAX_NOTES)
        vsnprintf(text, sizeof text, format, args);
    va_end(args);
    string_set_add(&model->notes, bytes_of_string(text));
}

void model_note_error(struct model *model, const char *what, struct error *error)
{
    char text[ERROR_TEXT_SIZE];
    if (!is_format_error(error))
        return;
    model_note(model, "%s: %s", what, error_describe(error, text));
    error_clear(error);
}
