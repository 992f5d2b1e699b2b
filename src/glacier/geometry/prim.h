/*
 * PRIM, a set of meshes, little-endian. Its blocks come in any order, and meshes may share them.
 *
 *     at 0       u64 offset of the header
 *     header     u32, u32 flags, u32 reference to the BORG, u32 count of meshes,
 *                u32 offset of their u32 offsets, 6 f32 box
 *     mesh       at 5 u8 flags, u8 mask of levels, u8 variant; at 10 u16 reference to the MATI;
 *                at 20 its box, u32 offset of the u32 offset of its geometry; 4 f32 scale and
 *                4 f32 bias of positions, 2 f32 each of UVs; u32 cloth
 *     geometry   at 5 u8 flags; at 44 u32 count and offset of the vertices, u32 count of indices,
 *                u32, u32 offset of the u16 indices; at 72 u8 count of UV sets
 *
 * The vertices are up to four arrays:
 *
 *     position   4 i16, or 3 f32
 *     skin       12 u8: weights 0 to 3, joints 0 to 3, weights 4 and 5, joints 4 and 5
 *     frame      normal, tangent and bitangent of 4 u8 each, and 2 i16 for each UV set
 *     colour     4 u8
 */
#ifndef GLACIER_GEOMETRY_PRIM_H
#define GLACIER_GEOMETRY_PRIM_H

#include "format/document.h"

enum {
    PRIM_SKIN_SIZE = 12,
    PRIM_FRAME_SIZE = 12,
    PRIM_UV_SIZE = 4,
};

struct prim {
    uint64_t at;
    bool is_weighted, is_linked;
    uint32_t rig;
    uint64_t meshes;
    size_t mesh_count;
};

struct prim_mesh {
    uint64_t at;
    uint8_t levels, variant;
    uint16_t material;
    bool has_floats, has_colours, has_cloth;
    unsigned uv_sets;
    uint32_t vertex_count, index_count;
    unsigned position_size, frame_size;
    struct range vertices, indices;
};

bool prim_read(struct document *document, struct prim *prim);
struct prim_mesh prim_read_mesh(const struct document *document, const struct prim *prim,
                                size_t number);

/* The `open` of its .glb. */
struct stream *prim_open_model(const struct subject *subject, struct error *error);

#endif
