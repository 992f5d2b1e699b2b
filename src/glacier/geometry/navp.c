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

static void write_graph(struct document *document, uint64_t start)
{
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
    struct range graph = {start,
                          GRAPH_HEADER_SIZE + (uint64_t)document_u32(document, start + AREAS_SIZE)};
    if (graph.size > document_u32(document, start + GRAPH_SIZE))
        format_error(document->error, start, "a graph is smaller than its areas");
    json_begin_object(json);
    record_put(document, settings, start);
    json_put_array(json, "areas");
    for (uint64_t area = start + GRAPH_HEADER_SIZE, end;
         area < start + graph.size && document_ok(document); area = end) {
        uint64_t edge_count = document_u32(document, area + EDGE_COUNT) & EDGE_COUNT_MASK;
        end = area + AREA_SIZE + edge_count * EDGE_SIZE;
        if (end > start + graph.size)
            format_error(document->error, area, "an area's edges pass the end of the areas");
        if (!document_ok(document))
            return;
        struct json_mark mark = json_mark(json);
        write_area(document, graph, area, end);
        document_recover_value(document, &mark);
    }
    json_end_array(json);
    json_end_object(json);
}

static void put_graphs(struct document *document)
{
    if (document_u32(document, VERSION) != KNOWN_VERSION)
        format_error(document->error, VERSION, "this is not a NavPower file of version 2");
    json_put_array(document->json, "graphs");
    for (uint64_t section = HEADER_SIZE; section < document->file.size && document_ok(document);) {
        uint64_t set = section + SECTION_HEADER_SIZE;
        uint32_t size = document_u32(document, section + sizeof(uint32_t));
        bool has_graphs = size > 0 && document_u32(document, section) == SET_SECTION;
        uint64_t graph = set + SET_HEADER_SIZE;
        for (uint32_t left = has_graphs ? document_u32(document, set + GRAPH_COUNT) : 0;
             left > 0 && document_ok(document); left--) {
            write_graph(document, graph);
            graph += document_u32(document, graph + GRAPH_SIZE);
        }
        section = set + size;
    }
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

RESOURCE_READER(glacier_navp_reader, write_mesh, NULL, ".navp");
