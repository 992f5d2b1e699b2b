/*
 * NAVP, NavPower's walkable polygons, little-endian:
 *
 *     header    u32 0, u32 version, u32 size of the rest, u32 its checksum, two u32; then sections
 *     section   u32 id, u32 size after this header, u32; if it is a set: two u32, u32 count, graphs
 *     graph     a header of 324 bytes with its sizes and settings, the areas, a search tree
 *     area      72 bytes with its centre, usage and count of edges, and then those
 *     edge      u64 offset of the neighbour from the graph, 3 f32 start, 12 more bytes
 */
#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "format/record.h"
#include "glacier/resource_json.h"
#include "media/model/glb.h"

enum {
    VERSION = 4,
    KNOWN_VERSION = 2,
    REST_SIZE = 8,
    CHECKSUM = 12,
    HEADER_SIZE = 24,

    SECTION_HEADER_SIZE = 12,
    SET_SECTION = 0x10000,
    GRAPH_COUNT = 8,
    SET_HEADER_SIZE = 12,

    AREAS_SIZE = 8,
    GRAPH_SIZE = 20,
    GRAPH_HEADER_SIZE = 324,

    CENTRE = 32,
    USAGE = 52,
    EDGE_COUNT = 56,
    EDGE_COUNT_MASK = 0x7F,
    UP_AXIS = 68,
    Z_AXIS = 2,
    AREA_SIZE = 72,
    USAGE_FLAT = 1,
    USAGE_STEPS = 8,

    EDGE_START = 8,
    EDGE_FLAGS = 20,
    IS_PORTAL = 0x8000,
    EDGE_SIZE = 32,
};

/* An area has no id, so a neighbour goes by its centre, which an insertion does not move. */
static void write_edge(struct document *document, struct range graph, uint64_t edge)
{
    struct json *json = document->json;
    uint64_t neighbour = document_u64(document, edge);
    json_begin_line_object(json);
    document_put_vector(document, "from", edge + EDGE_START, 3);
    if (neighbour == 0) {
        json_key(json, "neighbour");
        json_null(json);
    } else if (neighbour >= GRAPH_HEADER_SIZE && range_fits(neighbour, AREA_SIZE, graph.size)) {
        document_put_vector(document, "neighbour", graph.offset + neighbour + CENTRE, 3);
    } else {
        format_error(document->error, edge, "an edge's neighbour is not among the areas");
    }
    if (document_u32(document, edge + EDGE_FLAGS) & IS_PORTAL)
        json_put_bool(json, "portal", true);
    json_end_object(json);
}

static void write_area(struct document *document, struct range graph, uint64_t area, uint64_t end)
{
    static const char *const usages[] = {[USAGE_FLAT] = "flat", [USAGE_STEPS] = "steps"};
    struct json *json = document->json;
    json_begin_object(json);
    document_put_vector(document, "centre", area + CENTRE, 3);
    json_put_enum(json, "usage", usages, COUNT_OF(usages), document_u32(document, area + USAGE));
    json_put_array(json, "edges");
    for (uint64_t edge = area + AREA_SIZE; edge < end; edge += EDGE_SIZE)
        write_edge(document, graph, edge);
    json_end_array(json);
    json_end_object(json);
}

/* Its header and its areas. */
static struct range graph_at(const struct document *document, uint64_t start)
{
    uint64_t size = GRAPH_HEADER_SIZE + (uint64_t)document_u32(document, start + AREAS_SIZE);
    if (size > document_u32(document, start + GRAPH_SIZE))
        format_error(document->error, start, "a graph is smaller than its areas");
    return (struct range){start, size};
}

/* Moves `area`, which starts zeroed, to the graph's next. False after the last. */
static bool next_area(const struct document *document, struct range graph, struct range *area)
{
    uint64_t end = graph.offset + graph.size;
    area->offset = area->size > 0 ? area->offset + area->size : graph.offset + GRAPH_HEADER_SIZE;
    if (area->offset >= end)
        return false;
    uint64_t edge_count = document_u32(document, area->offset + EDGE_COUNT) & EDGE_COUNT_MASK;
    area->size = AREA_SIZE + edge_count * EDGE_SIZE;
    if (!range_fits(area->offset, area->size, MIN(end, document->file.size)))
        format_error(document->error, area->offset, "an area's edges pass the end of the areas");
    return document_ok(document);
}

typedef void graph_visitor(struct document *document, struct range graph, struct model *model);

static void visit_graphs(struct document *document, graph_visitor *visit, struct model *model)
{
    if (document_u32(document, VERSION) != KNOWN_VERSION)
        format_error(document->error, VERSION, "this is not a NavPower file of version 2");
    for (uint64_t section = HEADER_SIZE; section < document->file.size && document_ok(document);) {
        uint64_t set = section + SECTION_HEADER_SIZE;
        uint32_t size = document_u32(document, section + sizeof(uint32_t));
        bool has_graphs = size > 0 && document_u32(document, section) == SET_SECTION;
        uint64_t graph = set + SET_HEADER_SIZE;
        for (uint32_t left = has_graphs ? document_u32(document, set + GRAPH_COUNT) : 0;
             left > 0 && document_ok(document); left--) {
            document->work += document_u32(document, graph + AREAS_SIZE); /* sets may overlap */
            visit(document, graph_at(document, graph), model);
            graph += document_u32(document, graph + GRAPH_SIZE);
        }
        section = set + size;
    }
}

static void write_graph(struct document *document, struct range graph, struct model *model)
{
    (void)model;
    static const struct record_field settings[] = {{"layer", 4, &record_u32},
                                                   {"build_scale", 24, &record_f32},
                                                   {"voxel_size", 28, &record_f32},
                                                   {"radius", 32, &record_f32},
                                                   {"step_height", 36, &record_f32},
                                                   {"height", 40, &record_f32},
                                                   {"min", 44, &record_vector3},
                                                   {"max", 56, &record_vector3},
                                                   {0}};
    struct json *json = document->json;
    json_begin_object(json);
    record_put(document, settings, graph.offset);
    json_put_array(json, "areas");
    for (struct range area = {0}; next_area(document, graph, &area);) {
        struct json_mark mark = json_mark(json);
        write_area(document, graph, area.offset, area.offset + area.size);
        document_recover_value(document, &mark);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_graphs(struct document *document)
{
    json_put_array(document->json, "graphs");
    visit_graphs(document, write_graph, NULL);
    json_end_array(document->json);
}

/* The checksum is the sum of big-endian words. */
static void check_rest(struct document *document)
{
    struct bytes rest = document_bytes(document, HEADER_SIZE, document_u32(document, REST_SIZE));
    uint32_t sum = 0;
    for (size_t at = 0; at + sizeof sum <= rest.size; at += sizeof sum)
        sum += load_u32(rest.data + at, ORDER_BIG);
    if (sum != document_u32(document, CHECKSUM))
        format_error(document->error, CHECKSUM, "the checksum does not match the content");
}

static void write_mesh(struct document *document)
{
    RESOURCE_JSON_WRITE(document, put_graphs, check_rest);
}

static uint32_t corner_count(struct range area)
{
    return (uint32_t)(area.size - AREA_SIZE) / EDGE_SIZE;
}

/* Each area is convex, and so a fan of triangles. */
static void generate_areas(struct document *file, const struct mesh *mesh,
                           struct geometry *geometry)
{
    uint32_t *index = geometry->indices;
    uint32_t first = 0;
    struct range graph = graph_at(file, mesh->at);
    for (struct range area = {0}; next_area(file, graph, &area); first += corner_count(area)) {
        for (uint32_t i = 0; i < corner_count(area); i++) {
            struct cursor in =
                document_at(file, area.offset + AREA_SIZE + (uint64_t)i * EDGE_SIZE + EDGE_START);
            for (size_t axis = 0; axis < AXES; axis++)
                geometry->vertices[first + i][AT_POSITION + axis] = cursor_f32(&in);
            if (i >= 2)
                index = mempcpy(index, (uint32_t[]){first, first + i - 1, first + i},
                                3 * sizeof *index);
        }
    }
}

static void add_graph(struct document *document, struct range graph, struct model *model)
{
    struct mesh mesh = mesh_default();
    mesh.name = bytes_of_string("graph");
    mesh.generate = generate_areas;
    mesh.at = graph.offset;
    if (document_u32(document, graph.offset + UP_AXIS) != Z_AXIS)
        model_note(model, "a graph's up axis is not Z, so it may not stand upright");
    for (struct range area = {0}; next_area(document, graph, &area);) {
        mesh.vertex_count += corner_count(area);
        mesh.index_count += 3 * (MAX(corner_count(area), 2) - 2);
    }
    if (document_ok(document))
        model_add_mesh(model, &mesh, document->error);
}

static void read_model(struct document *document, struct model *model)
{
    model->is_z_up = true;
    visit_graphs(document, add_graph, model);
}

static struct stream *open_model(const struct subject *subject, struct error *error)
{
    return glb_open_document(subject, read_model, error);
}

RESOURCE_READER_WITH(glacier_navp_reader, ".navp", NULL, {".json", LIST_JSON, .write = write_mesh},
                     {".glb", LIST_MEDIA, .open = open_model});
