/*
 * ALOC, collision shapes as PhysX 3.4 cooks them. It is little-endian, and nothing is aligned.
 *
 *     header   u32 contents, u32 body, "ID", u32 5, "PhysX"; then groups, to the end
 *     group    "CVX", "TRI" or "ICP" and a NUL, u32 count, the shapes
 *
 * A shape does not state its size, so even the parts that are not shown must be walked.
 */
#ifndef GLACIER_GEOMETRY_ALOC_H
#define GLACIER_GEOMETRY_ALOC_H

#include "format/document.h"

enum {
    ALOC_BODY = 4,
    ALOC_VERTEX_SIZE = 12,
    ALOC_FACE_SIZE = 20, /* of a hull: 4 f32 plane, u16 first corner, u8 count of corners, u8 */
};

enum shape_kind {
    SHAPE_BOX,     /* its size is three half extents */
    SHAPE_CAPSULE, /* a radius and a length */
    SHAPE_SPHERE,  /* a radius */
    SHAPE_HULL,
    SHAPE_MESH,
};

/* The places are offsets in the file, or 0 if the shape has no such thing. */
struct shape {
    enum shape_kind kind;
    uint64_t start, layer;
    uint64_t size; /* f32 */
    uint64_t pose; /* 3 f32 position, and a quaternion */
    uint64_t box;  /* 6 f32 */
    uint32_t vertex_count, face_count;
    struct range vertices;
    struct range faces; /* a mesh's indices; a hull's faces, and a u8 vertex for each corner */
    unsigned index_size;
};

struct shapes {
    struct document *document;
    struct cursor in;
    void (*read)(struct shapes *shapes, struct shape *shape);
    uint32_t left; /* in the group */
};

/* Fails unless it is an ALOC. */
bool shapes_open(struct shapes *shapes, struct document *document);
/* False after the last, or after an error. */
bool shapes_next(struct shapes *shapes, struct shape *shape);
/* The hull that starts at `start`. */
struct shape shapes_hull_at(struct document *document, uint64_t start);

const char *shape_name(enum shape_kind kind);

/* How many floats a primitive's size has. */
static inline size_t shape_measure_count(enum shape_kind kind)
{
    return SHAPE_HULL - kind;
}

#endif
