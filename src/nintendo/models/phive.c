/*
 * Phive, the files of the physics engine:
 *
 *     "Phive", 3 bytes, byte-order mark, u8 kind, u8 version, u32 offsets of sections
 *
 * A shape's are at 0C: a Havok tag file, the materials and their masks, with their sizes at 1C. A
 * material is u32 material, u32 sub-material and u64 flags, and a mask is a u64. Cloth has an AAMP
 * as its second section.
 */
#include <math.h>

#include "base/memory.h"
#include "format/formats.h"
#include "media/model/glb.h"
#include "nintendo/documents/aamp.h"
#include "nintendo/header.h"
#include "nintendo/models/havok_mesh.h"

enum {
    KIND = 0x0A,
    KIND_SHAPE = 0,
    KIND_CLOTH = 3,
    TAG_FILE = 0x0C,
    MATERIALS = 0x10,
    CLOTH_PARAMETERS = 0x10,
    MASKS = 0x14,
    MATERIALS_SIZE = 0x20,
    MASKS_SIZE = 0x24,
    MATERIAL_SIZE = 16,
    MASK_SIZE = 8,
};

static void put_kind(struct document *document)
{
    static const char *const kinds[] = {"shape", "navmesh", "compound", "cloth"};
    json_put_enum(document->json, "kind", kinds, COUNT_OF(kinds), document_u8(document, KIND));
}

struct extent {
    size_t triangles, vertices;
    float min[3], max[3];
};

static size_t count_triangles(const struct document *document, const struct havok_section *section)
{
    size_t count = 0;
    for (size_t i = 0; i < section->primitive_count; i++) {
        const uint8_t *corners = havok_primitive(document, section, i);
        count += corners[2] == corners[3] ? 1 : 2;
    }
    return count;
}

static void measure_section(struct document *document, const struct havok_mesh *mesh, size_t index,
                            struct extent *extent)
{
    struct havok_section section = havok_mesh_section(document, mesh, index);
    extent->triangles += count_triangles(document, &section);
    extent->vertices += section.vertex_count;
    for (size_t i = 0; i < section.vertex_count; i++) {
        float position[3];
        havok_vertex(document, mesh, &section, i, position);
        for (size_t axis = 0; axis < 3; axis++) {
            extent->min[axis] = MIN(position[axis], extent->min[axis]);
            extent->max[axis] = MAX(position[axis], extent->max[axis]);
        }
    }
}

static void put_point(struct json *json, const char *key, const float point[3])
{
    json_put_line_array(json, key);
    for (size_t axis = 0; axis < 3; axis++)
        json_float(json, point[axis]);
    json_end_array(json);
}

static void put_materials(struct document *document)
{
    static const struct record_field fields[] = {{"material", 0, &record_u32},
                                                 {"sub_material", 4, &record_u32},
                                                 {"flags", 8, &record_hash64},
                                                 {0}};
    uint64_t materials = document_u32(document, MATERIALS);
    size_t count = document_u32(document, MATERIALS_SIZE) / MATERIAL_SIZE;
    size_t mask_count = document_u32(document, MASKS_SIZE) / MASK_SIZE;
    json_put_array(document->json, "materials");
    for (uint64_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_object(document->json);
        record_put(document, fields, materials + i * MATERIAL_SIZE);
        if (i < mask_count)
            record_put(document, RECORD_FIELDS({"collision_mask", 0, &record_hash64}),
                       document_u32(document, MASKS) + i * MASK_SIZE);
        json_end_object(document->json);
    }
    json_end_array(document->json);
}

static void put_shape(struct document *document)
{
    struct json *json = document->json;
    struct havok_mesh mesh;
    if (!havok_mesh_read(document, document_u32(document, TAG_FILE), &mesh))
        return;
    struct extent extent = {.min = {INFINITY, INFINITY, INFINITY},
                            .max = {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < mesh.section_count && document_ok(document); i++)
        measure_section(document, &mesh, i, &extent);
    json_put_string(json, "shape", "hknpMeshShape");
    json_put_number(json, "vertices", (int64_t)extent.vertices);
    json_put_number(json, "triangles", (int64_t)extent.triangles);
    if (extent.vertices > 0) {
        json_put_object(json, "bounds");
        put_point(json, "min", extent.min);
        put_point(json, "max", extent.max);
        json_end_object(json);
    }
    put_materials(document);
}

static void put_cloth(struct document *document)
{
    struct cursor in = document_at(document, document_u32(document, CLOTH_PARAMETERS));
    struct bytes rest = cursor_bytes(&in, cursor_remaining(&in));
    if (bytes_start_with(rest, AAMP_MAGIC)) {
        json_key(document->json, "parameters");
        document_write_part(document, rest, aamp_write);
    }
}

static void put_body(struct document *document)
{
    unsigned kind = document_u8(document, KIND);
    if (kind == KIND_SHAPE)
        put_shape(document);
    else if (kind == KIND_CLOTH)
        put_cloth(document);
}

static const struct header header = {
    .format = "Phive",
    .mark_offset = 8,
    .fields = RECORD_FIELDS({"version", 11, &record_u8}),
    .put_more = put_kind,
    .put_body = put_body,
};

static void write_physics(struct document *document)
{
    header_write(document, &header);
}

static void generate_mesh(struct document *file, const struct mesh *mesh, struct geometry *geometry)
{
    struct havok_mesh stored;
    uint32_t *index = geometry->indices;
    uint32_t first = 0;
    if (!havok_mesh_read(file, mesh->at, &stored))
        return;
    for (size_t number = 0; number < stored.section_count; number++) {
        struct havok_section section = havok_mesh_section(file, &stored, number);
        for (size_t i = 0; i < section.vertex_count; i++)
            havok_vertex(file, &stored, &section, i, geometry->vertices[first + i] + AT_POSITION);
        for (size_t i = 0; i < section.primitive_count; i++) {
            static const uint8_t order[] = {0, 1, 2, 0, 2, 3};
            const uint8_t *corners = havok_primitive(file, &section, i);
            for (size_t j = 0; j < (corners[2] == corners[3] ? 3 : sizeof order); j++)
                *index++ = corners[order[j]] < section.vertex_count ? first + corners[order[j]]
                                                                    : UINT32_MAX;
        }
        first += (uint32_t)section.vertex_count;
    }
}

/* The document's allowance keeps the counts within 32 bits. */
static void read_model(struct document *document, struct model *model)
{
    struct mesh mesh = mesh_default();
    struct havok_mesh stored;
    mesh.generate = generate_mesh;
    mesh.at = document_u32(document, TAG_FILE);
    if (document_u8(document, KIND) != KIND_SHAPE || !havok_mesh_read(document, mesh.at, &stored))
        return;
    for (size_t i = 0; i < stored.section_count && document_ok(document); i++) {
        struct havok_section section = havok_mesh_section(document, &stored, i);
        mesh.vertex_count += (uint32_t)section.vertex_count;
        mesh.index_count += 3 * (uint32_t)count_triangles(document, &section);
    }
    if (document_ok(document))
        model_add_mesh(model, &mesh, document->error);
}

static struct stream *open_model(const struct subject *subject, struct error *error)
{
    return glb_open_document(subject, read_model, error);
}

static enum presence model_exists(const struct subject *subject, struct bytes head)
{
    (void)subject;
    return head.size > KIND && head.data[KIND] != KIND_SHAPE ? VIEW_ABSENT : VIEW_UNKNOWN;
}

const struct reader phive_reader = {
    .name = "Phive",
    .extensions = EXTENSIONS(".bphcl", ".bphnm", ".bphsc", ".bphsh"),
    .magic = "Phive",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_physics},
                   {".glb", LIST_MEDIA, .open = open_model, .exists = model_exists}),
};
