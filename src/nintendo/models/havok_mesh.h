/* The mesh of a collision shape: a Havok tag file that holds an hknpMeshShape. */
#ifndef NINTENDO_MODELS_HAVOK_MESH_H
#define NINTENDO_MODELS_HAVOK_MESH_H

#include "format/document.h"

struct havok_mesh {
    float scale[3];
    uint64_t sections;
    size_t section_count;
};

struct havok_section {
    uint64_t primitives, vertices;
    size_t primitive_count, vertex_count;
    int32_t origin[3];
    bool has_floats;
};

/* Reads the tag file at `offset`. Another class or version fails as unsupported. */
bool havok_mesh_read(struct document *document, uint64_t offset, struct havok_mesh *mesh);

struct havok_section havok_mesh_section(struct document *document, const struct havok_mesh *mesh,
                                        size_t index);

/* The four vertex numbers of a primitive. It is two triangles unless the last two are equal. */
const uint8_t *havok_primitive(const struct document *document, const struct havok_section *section,
                               size_t index);

void havok_vertex(const struct document *document, const struct havok_mesh *mesh,
                  const struct havok_section *section, size_t index, float position[3]);

#endif
