/*
 * PRIM, a set of meshes, little-endian. Its blocks come in any order, and meshes may share them.
 *
 *     at 0       u64 offset of the header
 *     header     u32, u32 flags, u32 reference to the BORG, u32 count of meshes, u32 offset of
 * their u32 offsets, 6 f32 box mesh       at 5 u8 flags, u8 mask of levels, u8 variant; at 10 u16
 * reference to the MATI; at 20 its box, u32 offset of the u32 offset of its geometry; at 96 u32
 * cloth geometry   at 5 u8 flags; at 44 u32 count and offset of the vertices, u32 count of indices,
 *                u32, u32 offset of the u16 indices; at 72 u8 count of UV sets
 *     vertices   an array each of positions, skin, tangent frames with UVs, and colours
 */
#include <limits.h>

#include "format/document_errors.h"
#include "format/formats.h"
#include "format/record.h"
#include "glacier/resource_json.h"

enum {
    FLAGS = 4,
    RIG = 8,
    MESH_COUNT = 12,
    MESHES = 16,
    IS_LINKED = 4,
    IS_WEIGHTED = 8,

    PART_FLAGS = 5,
    LEVELS = 6,
    VARIANT = 7,
    MATERIAL = 10,
    GEOMETRY = 44,
    CLOTH = 96,
    HAS_FLOAT_POSITIONS = 8,

    VERTEX_COUNT = 44,
    VERTICES = 48,
    INDEX_COUNT = 52,
    INDICES = 60,
    UV_SETS = 72,
    HAS_ONE_COLOUR = 0x20,

    POSITION_SIZE = 8,
    FLOAT_POSITION_SIZE = 12,
    SKIN_SIZE = 12,
    FRAME_SIZE = 12,
    UV_SIZE = 4,
    COLOUR_SIZE = 4,
};

/* Of the header and of a mesh. */
static const struct record_field box[] = {
    {"min", 20, &record_vector3}, {"max", 32, &record_vector3}, {0}};

static uint64_t header_of(const struct document *document)
{
    return document_u64(document, 0);
}

static void put_levels(struct json *json, uint8_t mask)
{
    json_put_line_array(json, "lods");
    for (int level = 0; level < CHAR_BIT; level++) {
        if (mask >> level & 1)
            json_number(json, level);
    }
    json_end_array(json);
}

static void write_mesh(struct document *document, uint64_t mesh, bool is_weighted)
{
    struct json *json = document->json;
    uint64_t geometry = document_u32(document, document_u32(document, mesh + GEOMETRY));
    uint64_t vertex_count = document_u32(document, geometry + VERTEX_COUNT);
    uint64_t index_count = document_u32(document, geometry + INDEX_COUNT);
    unsigned uv_sets = document_u8(document, geometry + UV_SETS);
    uv_sets += uv_sets == 0; /* as in the weighted meshes of the first game */
    bool has_colours = !(document_u8(document, geometry + PART_FLAGS) & HAS_ONE_COLOUR);
    bool has_floats = document_u8(document, mesh + PART_FLAGS) & HAS_FLOAT_POSITIONS;
    unsigned vertex_size = FRAME_SIZE + uv_sets * UV_SIZE + has_colours * (unsigned)COLOUR_SIZE +
                           is_weighted * (unsigned)SKIN_SIZE;
    vertex_size += has_floats ? FLOAT_POSITION_SIZE : POSITION_SIZE;

    json_begin_object(json);
    resource_json_put_reference(document, "material", document_u16(document, mesh + MATERIAL));
    put_levels(json, document_u8(document, mesh + LEVELS));
    json_put_number(json, "variant", document_u8(document, mesh + VARIANT));
    json_put_number(json, "vertices", (int64_t)vertex_count);
    json_put_number(json, "triangles", (int64_t)index_count / 3);
    json_put_number(json, "uv_sets", uv_sets);
    json_put_bool(json, "vertex_colours", has_colours);
    json_put_bool(json, "cloth", document_u32(document, mesh + CLOTH) != 0);
    record_put(document, box, mesh);
    struct bytes vertices = document_bytes(document, document_u32(document, geometry + VERTICES),
                                           vertex_count * vertex_size);
    struct bytes indices = document_bytes(document, document_u32(document, geometry + INDICES),
                                          index_count * sizeof(uint16_t));
    resource_json_put_digest(document, vertices, indices);
    json_end_object(json);
}

static void put_header(struct document *document)
{
    uint64_t header = header_of(document);
    uint32_t flags = document_u32(document, header + FLAGS);
    if (!document_ok(document) || document_u16(document, header + 2) != 1)
        format_error(document->error, header, "this is not the header of a PRIM");
    const char *kind = flags & IS_LINKED ? "linked" : "static";
    json_put_string(document->json, "kind", flags & IS_WEIGHTED ? "weighted" : kind);
    resource_json_put_reference(document, "rig", document_u32(document, header + RIG));
    record_put(document, box, header);
}

static void put_meshes(struct document *document)
{
    uint64_t header = header_of(document);
    bool is_weighted = document_u32(document, header + FLAGS) & IS_WEIGHTED;
    uint64_t meshes = document_u32(document, header + MESHES);
    size_t count = document_count(document, meshes, document_u32(document, header + MESH_COUNT),
                                  sizeof(uint32_t), "meshes");
    json_put_array(document->json, "meshes");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        struct json_mark mark = json_mark(document->json);
        write_mesh(document, document_u32(document, meshes + i * sizeof(uint32_t)), is_weighted);
        document_recover_value(document, &mark);
    }
    json_end_array(document->json);
}

static void write_model(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_header, put_meshes);
}

RESOURCE_READER(glacier_prim_reader, write_model, NULL, ".prim");
