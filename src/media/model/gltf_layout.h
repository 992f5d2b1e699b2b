/*
 * Where things lie in the binary chunk of a glTF file: the inverse bind matrices, and then for each
 * mesh an array of each kind, padded to four bytes. All of it follows from counts.
 */
#ifndef MEDIA_MODEL_GLTF_LAYOUT_H
#define MEDIA_MODEL_GLTF_LAYOUT_H

#include "media/model/model.h"

enum {
    MAX_ARRAYS = 3 + MAX_UV_SETS + 2 * MAX_INFLUENCES / MAX_COMPONENTS,
    MATRIX_FLOATS = 16,
    INDICES = VERTEX_FLOATS, /* as an array's `field` */
};

/* glTF's numbers. */
enum gltf_type {
    GLTF_U16 = 5123,
    GLTF_U32 = 5125,
    GLTF_FLOAT = 5126,
};

struct gltf_array {
    const char *name; /* of the attribute */
    int set;          /* the number after that, or NONE */
    unsigned field;   /* the vertex_field that it starts at */
    unsigned components;
    enum gltf_type type;
    uint32_t count;
    uint32_t size; /* without the padding */
};

/* The indices come last. */
struct gltf_arrays {
    struct gltf_array all[MAX_ARRAYS];
    size_t count;
    uint32_t size;
};

struct gltf_arrays gltf_arrays_of(const struct mesh *mesh);

static inline uint32_t gltf_padded(uint32_t size)
{
    return (size + 3) & ~3U;
}

static inline uint32_t gltf_matrices_size(const struct model *model)
{
    return (uint32_t)(model->bone_count * MATRIX_FLOATS * sizeof(float));
}

uint64_t gltf_binary_size(const struct model *model);

#endif
