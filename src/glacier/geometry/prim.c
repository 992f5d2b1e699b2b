#include "glacier/geometry/prim.h"

#include <limits.h>

#include "format/document_errors.h"
#include "format/formats.h"
#include "format/record.h"
#include "glacier/resource_json.h"
#include "media/model/glb.h"

enum {
    BLOCK_KIND = 2,
    KIND_HEADER = 1,
    FLAGS = 4,
    RIG = 8,
    MESH_COUNT = 12,
    MESHES = 16,
    HEADER_SIZE = 44,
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
    COLOUR_SIZE = 4,
};

/* Of the header and of a mesh. */
static const struct record_field box[] = {
    {"min", 20, &record_vector3}, {"max", 32, &record_vector3}, {0}};

bool prim_read(struct document *document, struct prim *prim)
{
    uint64_t at = document->file.size >= sizeof at ? document_u64(document, 0) : 0;
    *prim = (struct prim){at};
    if (!range_fits(at, HEADER_SIZE, document->file.size) ||
        document_u16(document, at + BLOCK_KIND) != KIND_HEADER) {
        format_error(document->error, 0, "it does not start with the offset of a PRIM's header");
        return error_remedy(document->error, "it is cut short, or is of another format");
    }
    prim->is_weighted = document_u32(document, at + FLAGS) & IS_WEIGHTED;
    prim->is_linked = document_u32(document, at + FLAGS) & IS_LINKED;
    prim->rig = document_u32(document, at + RIG);
    prim->meshes = document_u32(document, at + MESHES);
    prim->mesh_count =
        document_count(document, prim->meshes, document_u32(document, at + MESH_COUNT),
                       sizeof(uint32_t), "meshes");
    return document_ok(document);
}

struct prim_mesh prim_read_mesh(const struct document *document, const struct prim *prim,
                                size_t number)
{
    uint64_t at = document_u32(document, prim->meshes + number * sizeof(uint32_t));
    uint64_t geometry = document_u32(document, document_u32(document, at + GEOMETRY));
    struct prim_mesh mesh = {
        .at = at,
        .levels = document_u8(document, at + LEVELS),
        .variant = document_u8(document, at + VARIANT),
        .material = document_u16(document, at + MATERIAL),
        .has_floats = document_u8(document, at + PART_FLAGS) & HAS_FLOAT_POSITIONS,
        .has_colours = !(document_u8(document, geometry + PART_FLAGS) & HAS_ONE_COLOUR),
        .has_cloth = document_u32(document, at + CLOTH) != 0,
        .uv_sets = document_u8(document, geometry + UV_SETS),
        .vertex_count = document_u32(document, geometry + VERTEX_COUNT),
        .index_count = document_u32(document, geometry + INDEX_COUNT),
    };
    mesh.uv_sets += mesh.uv_sets == 0; /* as in the weighted meshes of the first game */
    mesh.position_size = mesh.has_floats ? FLOAT_POSITION_SIZE : POSITION_SIZE;
    mesh.frame_size = PRIM_FRAME_SIZE + mesh.uv_sets * PRIM_UV_SIZE;
    uint64_t vertex_size = mesh.position_size + mesh.frame_size;
    vertex_size += prim->is_weighted ? PRIM_SKIN_SIZE : 0;
    vertex_size += mesh.has_colours ? COLOUR_SIZE : 0;
    mesh.vertices = (struct range){document_u32(document, geometry + VERTICES),
                                   mesh.vertex_count * vertex_size};
    mesh.indices = (struct range){document_u32(document, geometry + INDICES),
                                  mesh.index_count * (uint64_t)sizeof(uint16_t)};
    return mesh;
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

static void write_mesh(struct document *document, const struct prim_mesh *mesh)
{
    struct json *json = document->json;
    json_begin_object(json);
    resource_json_put_reference(document, "material", mesh->material);
    put_levels(json, mesh->levels);
    json_put_number(json, "variant", mesh->variant);
    json_put_number(json, "vertices", mesh->vertex_count);
    json_put_number(json, "triangles", mesh->index_count / 3);
    json_put_number(json, "uv_sets", mesh->uv_sets);
    json_put_bool(json, "vertex_colours", mesh->has_colours);
    json_put_bool(json, "cloth", mesh->has_cloth);
    record_put(document, box, mesh->at);
    resource_json_put_digest(document,
                             document_bytes(document, mesh->vertices.offset, mesh->vertices.size),
                             document_bytes(document, mesh->indices.offset, mesh->indices.size));
    json_end_object(json);
}

static void put_model(struct document *document)
{
    struct prim prim;
    if (!prim_read(document, &prim))
        return;
    const char *kind = prim.is_linked ? "linked" : "static";
    json_put_string(document->json, "kind", prim.is_weighted ? "weighted" : kind);
    resource_json_put_reference(document, "rig", prim.rig);
    record_put(document, box, prim.at);
    json_put_array(document->json, "meshes");
    for (size_t i = 0; i < prim.mesh_count && document_ok(document); i++) {
        struct json_mark mark = json_mark(document->json);
        struct prim_mesh mesh = prim_read_mesh(document, &prim, i);
        write_mesh(document, &mesh);
        document_recover_value(document, &mark);
    }
    json_end_array(document->json);
}

static void write_model(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_model);
}

RESOURCE_READER_WITH(glacier_prim_reader, ".prim", NULL, {".json", LIST_JSON, .write = write_model},
                     {".glb", LIST_MEDIA, .open = prim_open_model, .exists = glb_always_exists});
