/*
 * A model, independent of any game. A reader fills one in from headers, saying where the vertices
 * are and how they are stored, and passes it to glb_stream, which reads them only on demand.
 *
 * A failed allocation is noted as a transient error, so the functions that add things may fail
 * without a word.
 */
#ifndef MEDIA_MODEL_MODEL_H
#define MEDIA_MODEL_MODEL_H

#include "base/string_set.h"
#include "format/document.h"
#include "media/model/transform.h"

enum {
    MAX_UV_SETS = 4,
    MAX_INFLUENCES = 12,
    MAX_ATTRIBUTES = 12,
    MAX_COMPONENTS = 4,
    PACKED_BITS = 10,
    MAX_BONES = UINT16_MAX,
    NONE = -1, /* for a parent or a material */
};

/* Where things are among the floats of a vertex. */
enum vertex_field {
    AT_POSITION = 0,
    AT_NORMAL = AT_POSITION + AXES,
    AT_UVS = AT_NORMAL + AXES,
    AT_JOINTS = AT_UVS + 2 * MAX_UV_SETS,
    AT_WEIGHTS = AT_JOINTS + MAX_INFLUENCES,
    VERTEX_FLOATS = AT_WEIGHTS + MAX_INFLUENCES,
};

enum component_type {
    COMPONENT_UNORM,
    COMPONENT_SNORM,
    COMPONENT_UNSIGNED,
    COMPONENT_SIGNED,
    COMPONENT_FLOAT,
};

/* Numbers that each vertex has, little-endian. */
struct attribute {
    unsigned target; /* the vertex_field of the first */
    unsigned count;
    enum component_type type;
    unsigned bits; /* 8, 16 or 32; or PACKED_BITS, for up to three in one u32 */
    struct stream *stream;
    uint64_t offset;
    uint32_t stride;
    bool is_scaled; /* each is multiplied by its scale, and its bias is added */
    float scale[MAX_COMPONENTS], bias[MAX_COMPONENTS];
};

/* A list of triangles, counter-clockwise. */
struct index_list {
    struct stream *stream;
    uint64_t offset;
    unsigned width; /* 1, 2 or 4 bytes */
    uint32_t bias;  /* added to each */
};

struct skin {
    unsigned influence_count; /* 0 if there is no skin */
    uint32_t first_bone, bone_count;
    /* Optional: the bone that each joint number stands for, in the model's arena. */
    const uint16_t *bones_of_joints;
    size_t joint_count;
    bool implies_first_weight; /* it is 1 less the others */
    bool is_in_bone_space;     /* of the first joint */
};

/* The decoded form of a mesh. */
struct geometry {
    float (*vertices)[VERTEX_FLOATS]; /* zeroed */
    uint32_t *indices;
};

/* Start it with mesh_default. */
struct mesh {
    struct bytes name;
    int32_t material;
    uint32_t vertex_count, index_count;
    struct attribute attributes[MAX_ATTRIBUTES];
    size_t attribute_count;
    struct index_list indices;
    struct skin skin;
    struct transform transform; /* applied to the vertices */

    /*
     * Optional, for what attributes and a list of indices cannot describe: fills in exactly the
     * counts, or fails. It gets the model's `file` anew, and may find its place by `at`.
     */
    void (*generate)(struct document *file, const struct mesh *mesh, struct geometry *geometry);
    uint64_t at;
};

struct bone {
    struct bytes name;
    int32_t parent; /* an earlier bone */
    struct pose pose;
    struct transform world; /* set by model_add_bone */
    struct transform inverse_bind;
};

enum alpha_mode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND,
};

enum wrap_mode {
    WRAP_REPEAT,
    WRAP_MIRROR,
    WRAP_CLAMP,
};

struct material {
    struct bytes name;
    struct bytes picture; /* of the base colour: a path from the model's folder, or empty */
    enum wrap_mode wrap[2];
    enum alpha_mode alpha_mode;
    float alpha_cutoff;
    bool is_double_sided;
};

struct model {
    bool is_z_up;
    struct stream *file; /* for `generate` */
    struct mesh *meshes;
    struct bone *bones;
    struct material *materials;
    size_t mesh_count, bone_count, material_count;
    size_t mesh_capacity, bone_capacity, material_capacity;
    uint64_t item_count; /* vertices and indices of all meshes */
    struct stream **streams;
    size_t stream_count, stream_capacity;
    struct string_set notes;
    struct arena arena;
};

struct model *model_new(struct error *error);
/* Accepts NULL. */
void model_free(struct model *model);
size_t model_footprint(const struct model *model);

/* Keeps a reference for as long as the model, and returns `stream`. */
struct stream *model_keep(struct model *model, struct stream *stream);

struct mesh mesh_default(void);
/* Ignores one beyond MAX_ATTRIBUTES. It must end within VERTEX_FLOATS. */
void mesh_add_attribute(struct mesh *mesh, const struct attribute *attribute);
/* The bytes from its offset to the end of the last vertex's numbers. */
uint64_t attribute_extent(const struct attribute *attribute, uint32_t vertex_count);
/* Whether an attribute starts at this field. */
bool mesh_has(const struct mesh *mesh, unsigned field);

/*
 * These copy names and paths. The first two check what they get; a mesh with no triangles is left
 * out. Streams must have been through model_keep.
 */
bool model_add_mesh(struct model *model, const struct mesh *mesh, struct error *error);
bool model_add_bone(struct model *model, const struct bone *bone, struct error *error);
/* Gives its number. */
int32_t model_add_material(struct model *model, const struct material *material);

/* Says in the file what it lacks. Equal notes count once. */
void model_note(struct model *model, const char *format, ...) PRINTF_LIKE(2);
/* Moves a format error into a note that starts with `what`. */
void model_note_error(struct model *model, const char *what, struct error *error);

#endif
