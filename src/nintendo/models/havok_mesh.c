/*
 * A tag file is chunks: a big-endian u32 with the size in its low 30 bits, and 4 characters. TAG0
 * holds SDKV, DATA and TYPE. A view is an s32 offset from its own position, and an s32 count.
 *
 *     DATA     at 60 3 f32 scale, at 90 a view of sections
 *     section  at 08 a view of primitives, a view of vertices counted in bytes, at 20 3 s32 origin
 *     vertex   3 u16 from the origin, to be scaled; or 3 f32 if the origin is INT32_MAX
 */
#include "nintendo/models/havok_mesh.h"

#include "format/document_errors.h"

#define SDK_VERSION "20220100"
#define MESH_CLASS "hknpMeshShape"

enum {
    CHUNK_HEADER_SIZE = 8,
    CHUNK_SIZE_MASK = (1 << 30) - 1,
    SCALE = 0x60,
    SECTIONS = 0x90,
    SECTION_SIZE = 64,
    PRIMITIVES = 0x08,
    VERTICES = 0x10,
    ORIGIN = 0x20,
    PRIMITIVE_SIZE = 4,
};

/* The body of the chunk with this tag among `chunks`. Empty if there is none. */
static struct bytes find_chunk(struct bytes chunks, const char *tag)
{
    while (chunks.size >= CHUNK_HEADER_SIZE) {
        size_t size = load_u32(chunks.data, ORDER_BIG) & CHUNK_SIZE_MASK;
        if (size < CHUNK_HEADER_SIZE || size > chunks.size)
            break;
        if (memcmp(chunks.data + 4, tag, 4) == 0)
            return bytes_of(chunks.data + CHUNK_HEADER_SIZE, size - CHUNK_HEADER_SIZE);
        chunks = bytes_of(chunks.data + size, chunks.size - size);
    }
    return bytes_of("", 0);
}

/* Gives its count. */
static size_t read_view(struct document *document, uint64_t at, size_t item_size, uint64_t *start)
{
    *start = at + (uint64_t)(int64_t)(int32_t)document_u32(document, at);
    return document_count(document, *start, document_u32(document, at + 4), item_size, "items");
}

bool havok_mesh_read(struct document *document, uint64_t offset, struct havok_mesh *mesh)
{
    struct cursor in = document_at(document, offset);
    struct bytes chunks = find_chunk(cursor_bytes(&in, cursor_remaining(&in)), "TAG0");
    struct bytes data = find_chunk(chunks, "DATA");
    struct bytes types = find_chunk(chunks, "TYPE");
    if (data.size == 0)
        return format_error(document->error, offset, "there is no whole Havok tag file");
    if (!bytes_equal(find_chunk(chunks, "SDKV"), bytes_of_string(SDK_VERSION)) ||
        !memmem(types.data, types.size, MESH_CLASS, sizeof MESH_CLASS)) {
        document_unsupported(document,
                             "only an " MESH_CLASS " of Havok " SDK_VERSION " is decoded");
        return false;
    }
    uint64_t shape = (uint64_t)(data.data - document->file.data);
    for (size_t axis = 0; axis < 3; axis++)
        mesh->scale[axis] = document_f32(document, shape + SCALE + 4 * axis);
    mesh->section_count = read_view(document, shape + SECTIONS, SECTION_SIZE, &mesh->sections);
    return document_ok(document);
}

static size_t vertex_size(const struct havok_section *section)
{
    return 3 * (section->has_floats ? sizeof(float) : sizeof(uint16_t));
}

struct havok_section havok_mesh_section(struct document *document, const struct havok_mesh *mesh,
                                        size_t index)
{
    uint64_t at = mesh->sections + index * SECTION_SIZE;
    struct havok_section section = {0};
    for (size_t axis = 0; axis < 3; axis++)
        section.origin[axis] = (int32_t)document_u32(document, at + ORIGIN + 4 * axis);
    section.has_floats = section.origin[0] == INT32_MAX;
    section.primitive_count =
        read_view(document, at + PRIMITIVES, PRIMITIVE_SIZE, &section.primitives);
    section.vertex_count =
        read_view(document, at + VERTICES, 1, &section.vertices) / vertex_size(&section);
    return section;
}

const uint8_t *havok_primitive(const struct document *document, const struct havok_section *section,
                               size_t index)
{
    return document->file.data + section->primitives + index * PRIMITIVE_SIZE;
}

void havok_vertex(const struct document *document, const struct havok_mesh *mesh,
                  const struct havok_section *section, size_t index, float position[3])
{
    struct cursor in = document_at(document, section->vertices + index * vertex_size(section));
    for (size_t axis = 0; axis < 3; axis++) {
        if (section->has_floats)
            position[axis] = cursor_f32(&in);
        else
            position[axis] =
                (float)((int64_t)section->origin[axis] + cursor_u16(&in)) * mesh->scale[axis];
    }
}
