#include "decima/models/scene.h"

#include "base/memory.h"
#include "decima/models/arrays.h"
#include "decima/models/effect.h"
#include "decima/models/skeleton.h"
#include "decima/models/transforms.h"
#include "decima/views/views.h"
#include "media/model/glb.h"

#define STATIC_CLASS "StaticMeshResource"
#define SKINNED_CLASS "RegularSkinnedMeshResource"
#define LOD_CLASS "LodMeshResource"
#define MULTI_CLASS "MultiMeshResource"
#define LEFT_OUT "a mesh is left out"

enum {
    ONLY_CASTS_SHADOWS = 8,
    MAX_DEPTH = 8,
    MAX_PARTS = 4096,
};

struct scene {
    struct model *model;
    struct part *parts;
    size_t part_count, part_capacity;
    struct string_set effects;
};

bool scene_is_in_group(const struct core *core, const struct group *group)
{
    return core->generation == GENERATION_FRAMES && group->type && core->choice.file_name &&
           (group_is(group, STATIC_CLASS) || group_is(group, SKINNED_CLASS) ||
            group_is(group, LOD_CLASS) || group_is(group, MULTI_CLASS));
}

static struct value finest_level(struct value mesh)
{
    struct value_list levels = value_list(mesh, "Meshes");
    struct value finest;
    value_next(&levels, &finest);
    for (struct value level; value_next(&levels, &level);) {
        if (value_real(level, "Distance") < value_real(finest, "Distance"))
            finest = level;
    }
    return value_follow(finest, "Mesh");
}

static void collect(struct scene *scene, struct value mesh, const struct transform *transform,
                    unsigned depth);

static void collect_placed(struct scene *scene, struct value reference, struct value placement,
                           const struct transform *outer, unsigned depth)
{
    struct transform inner = transform_of_value(placement);
    struct transform transform = transform_multiply(outer, &inner);
    collect(scene, value_target(reference), &transform, depth + 1);
}

/* The Director's Cut has two lists in place of Parts, and the second may be empty. */
static void collect_multi(struct scene *scene, struct value mesh, const struct transform *transform,
                          unsigned depth)
{
    struct value_list parts = value_list(mesh, "Parts");
    for (struct value part; value_next(&parts, &part);)
        collect_placed(scene, value_field(part, "Mesh"), value_field(part, "Transform"), transform,
                       depth);
    struct value_list meshes = value_list(mesh, "Meshes");
    struct value_list placements = value_list(mesh, "Transforms");
    for (struct value reference, placement; value_next(&meshes, &reference);) {
        value_next(&placements, &placement);
        collect_placed(scene, reference, placement, transform, depth);
    }
}

static void collect_drawn(struct scene *scene, struct value mesh, const struct transform *transform)
{
    if (scene->part_count == MAX_PARTS)
        format_error(mesh.walk->error, NO_OFFSET, "the model has more than %d parts", MAX_PARTS);
    else if (ARRAY_RESERVE(scene->parts, scene->part_capacity, scene->part_count + 1))
        scene->parts[scene->part_count++] = (struct part){mesh, *transform};
    else
        error_no_memory(mesh.walk->error);
}

static void collect(struct scene *scene, struct value mesh, const struct transform *transform,
                    unsigned depth)
{
    if (depth > MAX_DEPTH)
        value_fail(mesh, "meshes are nested past the limit of %d", MAX_DEPTH);
    else if (value_is(mesh, LOD_CLASS))
        collect(scene, finest_level(mesh), transform, depth + 1);
    else if (value_is(mesh, MULTI_CLASS))
        collect_multi(scene, mesh, transform, depth);
    else if (mesh.type && !value_is(mesh, STATIC_CLASS) && !value_is(mesh, SKINNED_CLASS))
        value_fail(mesh, "a %s is not decoded", mesh.type->name);
    else if (depth > 0 &&
             value_integer(value_field(mesh, "DrawFlags"), "Data") & ONLY_CASTS_SHADOWS)
        model_note(scene->model, "meshes that only cast shadows are left out");
    else if (mesh.type)
        collect_drawn(scene, mesh, transform);
    model_note_error(scene->model, LEFT_OUT, mesh.walk->error);
}

static struct value_list effects_of(struct value mesh)
{
    if (value_field(mesh, "ShadingGroups").type)
        return value_list(mesh, "ShadingGroups");
    return value_list(mesh, value_is(mesh, STATIC_CLASS) ? "RenderEffects" : "RenderFxResources");
}

static void add_part(struct scene *scene, const struct part *part)
{
    struct model *model = scene->model;
    struct error *error = part->mesh.walk->error;
    SCOPED(arrays_close) struct arrays arrays;
    arrays_open(&arrays, model, part->mesh);
    struct value_list primitives = value_list(part->mesh, "Primitives");
    struct value_list effects = effects_of(part->mesh);
    for (struct value primitive, effect; value_next(&primitives, &primitive);) {
        struct mesh mesh = mesh_default();
        char key[KEY_SIZE];
        mesh.transform = part->transform;
        mesh.skin = part->skin;
        value_next(&effects, &effect);
        if (arrays_describe(&arrays, value_target(primitive), &mesh)) {
            mesh.material = effect_add(&scene->effects, model, effect);
            mesh.name = value_name(part->mesh, key);
            model_add_mesh(model, &mesh, error);
        }
        model_note_error(model, LEFT_OUT, error);
    }
    model_note_error(model, LEFT_OUT, error);
}

struct stream *scene_open_glb(const struct subject *subject, struct error *error)
{
    struct scene scene = {model_new(error)};
    if (!scene.model)
        return NULL;
    scene.model->is_z_up = true;
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core_of(subject));
    struct walk walk = {subject, error, {subject->context}};
    collect(&scene, value_of_subject(&walk, &decoder), &identity_transform, 0);
    skeleton_add_all(scene.model, scene.parts, scene.part_count);
    for (size_t i = 0; i < scene.part_count; i++)
        add_part(&scene, &scene.parts[i]);
    links_close(&walk.links);
    free(scene.parts);
    string_set_free(&scene.effects);
    if (error->code == 0)
        return glb_stream(context_cache(subject->context), scene.model, error);
    model_free(scene.model);
    return NULL;
}
