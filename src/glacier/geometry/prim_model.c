/* A PRIM's finest level of detail as a model. */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "glacier/geometry/borg.h"
#include "glacier/geometry/prim.h"
#include "glacier/materials/appearance.h"
#include "glacier/packages/related_resource.h"
#include "glacier/resource_json.h"
#include "media/model/glb.h"

enum {
    POSITION_SCALE = 48, /* in a mesh */
    POSITION_BIAS = 64,
    UV_SCALE = 80,
    UV_BIAS = 88,
    INFLUENCES = 6,
};

struct builder {
    struct document *document;
    struct model *model;
    struct prim prim;
    int32_t *materials; /* for each reference and then for a stray one: the number plus 1, or 0 */
};

/* Integers are in 32767ths of the scale, and the lowest is not clamped. */
static void add_scaled(const struct builder *builder, struct mesh *mesh, struct attribute attribute,
                       uint64_t scale, uint64_t bias)
{
    attribute.is_scaled = true;
    for (size_t i = 0; i < attribute.count; i++) {
        attribute.scale[i] = document_f32(builder->document, scale + i * sizeof(float)) /
                             (attribute.type == COMPONENT_FLOAT ? 1.0F : INT16_MAX);
        attribute.bias[i] = document_f32(builder->document, bias + i * sizeof(float));
    }
    mesh_add_attribute(mesh, &attribute);
}

static void add_skin(const struct model *model, struct mesh *mesh, uint64_t at)
{
    const struct attribute parts[] = {
        {AT_WEIGHTS, 4, COMPONENT_UNORM, 8, model->file, at, PRIM_SKIN_SIZE},
        {AT_JOINTS, 4, COMPONENT_UNSIGNED, 8, model->file, at + 4, PRIM_SKIN_SIZE},
        {AT_WEIGHTS + 4, 2, COMPONENT_UNORM, 8, model->file, at + 8, PRIM_SKIN_SIZE},
        {AT_JOINTS + 4, 2, COMPONENT_UNSIGNED, 8, model->file, at + 10, PRIM_SKIN_SIZE},
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        mesh_add_attribute(mesh, &parts[i]);
    mesh->skin = (struct skin){INFLUENCES, .bone_count = (uint32_t)model->bone_count};
}

static void add_attributes(const struct builder *builder, const struct prim_mesh *stored,
                           struct mesh *mesh)
{
    struct stream *file = builder->model->file;
    uint64_t at = stored->vertices.offset;
    add_scaled(builder, mesh,
               (struct attribute){AT_POSITION, AXES,
                                  stored->has_floats ? COMPONENT_FLOAT : COMPONENT_SIGNED,
                                  stored->has_floats ? 32 : 16, file, at, stored->position_size},
               stored->at + POSITION_SCALE, stored->at + POSITION_BIAS);
    at += (uint64_t)stored->vertex_count * stored->position_size;
    if (builder->model->bone_count > 0)
        add_skin(builder->model, mesh, at);
    at += builder->prim.is_weighted ? (uint64_t)stored->vertex_count * PRIM_SKIN_SIZE : 0;
    const struct attribute normal = {.target = AT_NORMAL,
                                     .count = AXES,
                                     .type = COMPONENT_UNORM,
                                     .bits = 8,
                                     .stream = file,
                                     .offset = at,
                                     .stride = stored->frame_size,
                                     .is_scaled = true,
                                     .scale = {2, 2, 2},
                                     .bias = {-1, -1, -1}};
    mesh_add_attribute(mesh, &normal);
    at += PRIM_FRAME_SIZE;
    for (unsigned set = 0; set < MIN(stored->uv_sets, MAX_UV_SETS); set++, at += PRIM_UV_SIZE)
        add_scaled(builder, mesh,
                   (struct attribute){AT_UVS + 2 * set, 2, COMPONENT_SIGNED, 16, file, at,
                                      stored->frame_size},
                   stored->at + UV_SCALE, stored->at + UV_BIAS);
}

static int32_t material_of(const struct builder *builder, uint32_t index)
{
    const struct references *references = builder->document->parsed;
    int32_t *known = &builder->materials[MIN(index, references->count)];
    if (*known == 0)
        *known = 1 + appearance_add(builder->model, builder->document, index);
    return *known - 1;
}

static void add_mesh(const struct builder *builder, const struct prim_mesh *stored, size_t number)
{
    char name[sizeof "mesh , variant 255" + 20];
    if (stored->variant == 0) {
        snprintf(name, sizeof name, "mesh %zu", number);
    } else {
        snprintf(name, sizeof name, "mesh %zu, variant %u", number, stored->variant);
        model_note(builder->model, "it has all variants, of which the game shows one at a time");
    }
    struct mesh mesh = mesh_default();
    mesh.name = bytes_of_string(name);
    mesh.vertex_count = stored->vertex_count;
    mesh.index_count = stored->index_count;
    mesh.indices =
        (struct index_list){builder->model->file, stored->indices.offset, sizeof(uint16_t)};
    add_attributes(builder, stored, &mesh);
    if (!document_ok(builder->document) || mesh.index_count == 0)
        return;
    mesh.material = material_of(builder, stored->material);
    model_add_mesh(builder->model, &mesh, builder->document->error);
}

/* The vertices are in the bind pose, so without a skeleton they are still right. */
static void add_skeleton(const struct builder *builder)
{
    SCOPED(related_resource_close) struct related_resource rig = {0};
    if (related_resource_open(&rig, builder->document, builder->prim.rig, "BORG"))
        borg_add_bones(&rig.file.document, builder->model);
    if (rig.file.error.code != 0)
        builder->model->bone_count = 0;
    if (rig.id != 0)
        error_prefix(&rig.file.error, "%016" PRIX64 ": ", rig.id);
    model_note_error(builder->model, "there is no skin without its BORG", &rig.file.error);
}

static unsigned finest_level(const struct builder *builder)
{
    struct document probe = *builder->document;
    probe.error = &(struct error){0};
    unsigned levels = 0;
    for (size_t i = 0; i < builder->prim.mesh_count; i++)
        levels |= prim_read_mesh(&probe, &builder->prim, i).levels;
    return levels & -levels;
}

static void read_model(struct document *document, struct model *model)
{
    const struct references *references = document->parsed;
    SCOPED_FREE int32_t *materials =
        memory_zeroed_or_error(references->count + 1, sizeof *materials, document->error);
    struct builder builder = {document, model, .materials = materials};
    model->is_z_up = true;
    if (!materials || !prim_read(document, &builder.prim))
        return;
    if (builder.prim.is_weighted && builder.prim.rig != NO_REFERENCE)
        add_skeleton(&builder);
    else if (builder.prim.is_weighted)
        model_note(model, "there is no skin, since it names no BORG");
    unsigned level = finest_level(&builder);
    for (size_t i = 0; i < builder.prim.mesh_count && document_ok(document); i++) {
        struct prim_mesh mesh = prim_read_mesh(document, &builder.prim, i);
        if ((mesh.levels & level) == level)
            add_mesh(&builder, &mesh, i);
        model_note_error(model, "a mesh is left out", document->error);
    }
}

struct stream *prim_open_model(const struct subject *subject, struct error *error)
{
    return glb_open_document(subject, read_model, error);
}
