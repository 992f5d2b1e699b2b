#include "media/model/gltf_layout.h"

static void add(struct gltf_arrays *arrays, struct gltf_array array)
{
    array.size = array.count * array.components * (array.type == GLTF_U16 ? 2 : 4);
    arrays->size += gltf_padded(array.size);
    arrays->all[arrays->count++] = array;
}

/* Weights are floats, since assimp misreads integers there. The index 65535 is reserved. */
struct gltf_arrays gltf_arrays_of(const struct mesh *mesh)
{
    struct gltf_arrays arrays = {0};
    uint32_t count = mesh->vertex_count;
    add(&arrays, (struct gltf_array){"POSITION", NONE, AT_POSITION, AXES, GLTF_FLOAT, count});
    if (mesh_has(mesh, AT_NORMAL))
        add(&arrays, (struct gltf_array){"NORMAL", NONE, AT_NORMAL, AXES, GLTF_FLOAT, count});
    for (unsigned set = 0; set < MAX_UV_SETS && mesh_has(mesh, AT_UVS + 2 * set); set++)
        add(&arrays,
            (struct gltf_array){"TEXCOORD", (int)set, AT_UVS + 2 * set, 2, GLTF_FLOAT, count});
    for (unsigned first = 0; first < mesh->skin.influence_count; first += MAX_COMPONENTS) {
        int set = (int)first / MAX_COMPONENTS;
        add(&arrays,
            (struct gltf_array){"JOINTS", set, AT_JOINTS + first, MAX_COMPONENTS, GLTF_U16, count});
        add(&arrays, (struct gltf_array){"WEIGHTS", set, AT_WEIGHTS + first, MAX_COMPONENTS,
                                         GLTF_FLOAT, count});
    }
    add(&arrays, (struct gltf_array){NULL, NONE, INDICES, 1,
                                     count > UINT16_MAX ? GLTF_U32 : GLTF_U16, mesh->index_count});
    return arrays;
}

uint64_t gltf_binary_size(const struct model *model)
{
    uint64_t size = gltf_matrices_size(model);
    for (size_t i = 0; i < model->mesh_count; i++)
        size += gltf_arrays_of(&model->meshes[i]).size;
    return size;
}
