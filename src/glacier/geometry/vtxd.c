/*
 * VTXD, the colours painted on one placed copy of a PRIM, little-endian:
 *
 *     u32 count of meshes; for each a u32 number, a u32 count of vertices, and RGBA for each
 */
#include "format/formats.h"
#include "glacier/resource_json.h"

enum {
    MESH_HEADER_SIZE = 8,
    COLOUR_SIZE = 4,
};

static void put_meshes(struct document *document)
{
    struct json *json = document->json;
    struct cursor in = document_at(document, 0);
    size_t count = cursor_count(&in, cursor_u32(&in), MESH_HEADER_SIZE, "meshes");
    json_put_array(json, "meshes");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        json_begin_line_object(json);
        json_put_number(json, "mesh", cursor_u32(&in));
        uint32_t vertex_count = cursor_u32(&in);
        json_put_number(json, "vertices", vertex_count);
        json_key(json, "colours");
        json_byte_array_from(json, &in, (uint64_t)vertex_count * COLOUR_SIZE);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_colours(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_meshes);
}

RESOURCE_READER(glacier_vtxd_reader, write_colours, NULL, ".vtxd");
