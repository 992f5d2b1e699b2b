/*
 * Where the parts of one model of a BFRES are:
 *
 *     FMDL       18 skeleton, 28 shapes, 38 materials, and in every version 50 user data
 *     FSKL       10 bones, 18 the matrix list, a u16 bone each; its u32 flags and its u16 counts of
 *                bones, smooth and rigid matrices move with the version
 *     bone       name, user data, and in its last 0x38 bytes: u16 index, s16 parent, 8 bytes,
 *                u32 flags, 3 f32 scale, 4 f32 rotation, 3 f32 translation
 *     FSHP       10 vertex set, 18 meshes, 52 u16 material, u16 bone, 5A u8 weights a vertex,
 *                u8 count of meshes; those four are 12 further on before version 9
 *     mesh       20 u32 each: offset of the indices, primitive, their type, count, first vertex
 *     FVTX       08 attributes, 30 sizes and 38 strides of the buffers, 48 u32 offset of the first,
 *                u8 counts of attributes and buffers, 50 u32 count of vertices, 56 u16 alignment
 *     attribute  name, u32 format, u16 offset, u8 buffer, u8
 */
#ifndef NINTENDO_MODELS_BFRES_BLOCKS_H
#define NINTENDO_MODELS_BFRES_BLOCKS_H

#include "nintendo/models/bfres_file.h"

enum {
    BFRES_MODELS = 0x28, /* in the header */
    BFRES_MODEL_SIZE = 0x78,

    BONE_PARENT = 0x02, /* in its last bytes */
    BONE_FLAGS = 0x0C,
    BONE_SCALE = 0x10,
    BONE_ROTATION = 0x1C,
    BONE_TRANSLATION = 0x2C,
    BONE_TAIL_SIZE = 0x38,

    MESH_INDICES = 0x20,
    MESH_PRIMITIVE = 0x24,
    MESH_INDEX_TYPE = 0x28,
    MESH_INDEX_COUNT = 0x2C,
    MESH_FIRST_VERTEX = 0x30,
    MESH_SIZE = 0x38,
    PRIMITIVE_TRIANGLES = 3,

    ATTRIBUTE_FORMAT = 8,
    ATTRIBUTE_SIZE = 16,
    SAMPLER_SIZE = 32,
};

struct bfres_skeleton {
    uint64_t bones, matrix_list;
    size_t bone_count, bone_size, matrix_count;
    bool has_angles; /* in place of quaternions */
};

/* An array of blocks, and the dictionary that names them. */
struct bfres_list {
    uint64_t first;
    size_t size;
    struct switch_dictionary names;
};

struct bfres_shape {
    uint16_t material, bone;
    uint8_t weight_count, mesh_count, attribute_count;
    uint32_t vertex_count;
    uint64_t meshes, attributes;
    uint64_t vertex_set; /* moved on by the version's `block_shift` */
};

/* Each takes the offset of the FMDL. */
struct bfres_skeleton bfres_skeleton_of(const struct bfres *bfres, uint64_t model);
struct bfres_list bfres_materials_of(const struct bfres *bfres, uint64_t model);
struct bfres_list bfres_shapes_of(const struct bfres *bfres, uint64_t model);

struct bfres_shape bfres_shape_at(const struct bfres *bfres, uint64_t shape);

/* Where an FMAT has its pointers to the names of textures, and to the samplers. */
uint64_t bfres_textures_field(const struct bfres *bfres, uint64_t material);
uint64_t bfres_samplers_field(const struct bfres *bfres, uint64_t material);

/* Whether the vertices are in the game's mesh codec. */
bool bfres_lacks_geometry(const struct bfres *bfres);

#define BFRES_NO_GEOMETRY                                                          \
    "the vertices are in the game's mesh codec, which has no public description; " \
    "dt-12345/MeshCodec unpacks them"

#endif
