/*
 * ALOC, collision shapes as PhysX 3.4 cooks them. It is little-endian, and nothing is aligned.
 *
 *     header   u32 contents, u32 body, "ID", u32 5, "PhysX"; then groups, to the end
 *     group    "CVX", "TRI" or "ICP" and a NUL, u32 count, the shapes
 *
 * A shape does not state its size, so even the parts that are not shown must be walked.
 */
#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "glacier/resource_json.h"

enum {
    BODY = 4,
    SIGNATURE = 14,
    HEADER_SIZE = 19,
    FIRST_UNKNOWN_CONTENTS = 128,
    FIRST_UNKNOWN_BODY = 16,
    TAG_SIZE = 4,
    VERTEX_SIZE = 12,

    HAS_MATERIALS = 1,
    HAS_REMAP = 2,
    HAS_BYTE_INDICES = 4,
    HAS_SHORT_INDICES = 8,
    HAS_ADJACENCY = 0x10,
    HAS_GPU_DATA = 0x20,
    TREE_SETTINGS_SIZE = 48,
    TREE_NODE_SIZE = 16,

    HULL_FACE_SIZE = 20,
    HAS_EDGE_DATA = 0x8000,
    MASS_SIZE = 52,
    INNER_BOX_SIZE = 16,
};

static bool take_tag(struct cursor *in, const char tag[TAG_SIZE])
{
    struct cursor ahead = *in;
    return cursor_remaining(in) >= TAG_SIZE &&
           bytes_equal(cursor_bytes(&ahead, TAG_SIZE), bytes_of(tag, TAG_SIZE)) &&
           cursor_take(in, TAG_SIZE);
}

/* "NXS" or "ICE", a 1, the tag, u32 version. */
static void skip_block_header(struct cursor *in, const char tag[TAG_SIZE])
{
    cursor_skip(in, TAG_SIZE);
    if (!take_tag(in, tag))
        cursor_fail(in, "%s is expected here", tag);
    cursor_skip(in, sizeof(uint32_t));
}

static void put_vector(struct json *json, const char *key, struct cursor *in, size_t count)
{
    json_key(json, key);
    document_write_vector(json, in, count);
}

/* It has 64 bits, but there are 30 layers. */
static void put_layer(struct json *json, struct cursor *in)
{
    uint64_t layer = cursor_u64(in);
    json_key(json, "layer");
    if (layer <= UINT32_MAX)
        json_number(json, (int64_t)layer);
    else
        json_uint64(json, layer);
}

static void put_layer_and_pose(struct json *json, struct cursor *in)
{
    put_layer(json, in);
    put_vector(json, "position", in, 3);
    put_vector(json, "rotation", in, 4);
}

static void put_box(struct json *json, struct cursor *in)
{
    cursor_skip(in, sizeof(float));
    put_vector(json, "min", in, 3);
    put_vector(json, "max", in, 3);
}

static void put_counts(struct json *json, uint64_t vertex_count, uint64_t face_count)
{
    json_put_number(json, "vertex_count", (int64_t)vertex_count);
    json_put_number(json, "face_count", (int64_t)face_count);
}

/* The fewest bytes that hold it. */
static unsigned width_of(uint32_t maximum)
{
    return maximum > UINT16_MAX ? 4 : 1 + (maximum > UINT8_MAX);
}

/* Its size is three half extents, or a radius and a length, or a radius. */
static void put_primitive(struct document *document, struct cursor *in)
{
    static const struct {
        const char *tag, *kind;
        size_t measures;
    } kinds[] = {{"BOX", "box", 3}, {"CAP", "capsule", 2}, {"SPH", "sphere", 1}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (take_tag(in, kinds[i].tag)) {
            json_put_string(document->json, "kind", kinds[i].kind);
            put_vector(document->json, "size", in, kinds[i].measures);
            put_layer_and_pose(document->json, in);
            return;
        }
    }
    cursor_fail(in, "a primitive is no box, capsule or sphere");
}

static void put_triangles(struct document *document, struct cursor *in)
{
    struct json *json = document->json;
    json_put_string(json, "kind", "mesh");
    put_layer(json, in);
    skip_block_header(in, "MESH");
    cursor_skip(in, sizeof(uint32_t));
    uint32_t flags = cursor_u32(in);
    uint64_t vertex_count = cursor_u32(in);
    uint64_t face_count = cursor_u32(in);
    if (flags & HAS_GPU_DATA)
        document_unsupported(document, "a mesh has data for the GPU, whose layout is not public");
    unsigned index_size = flags & HAS_SHORT_INDICES ? 2 : 4;
    struct bytes vertices = cursor_bytes(in, vertex_count * VERTEX_SIZE);
    struct bytes faces =
        cursor_bytes(in, face_count * 3 * (flags & HAS_BYTE_INDICES ? 1 : index_size));
    if (flags & HAS_MATERIALS)
        cursor_skip(in, face_count * sizeof(uint16_t));
    if (flags & HAS_REMAP)
        cursor_skip(in, face_count * width_of(cursor_u32(in)));
    if (flags & HAS_ADJACENCY)
        cursor_skip(in, face_count * 3 * sizeof(uint32_t));
    if (!take_tag(in, "BV4 "))
        cursor_fail(in, "a mesh's tree does not start with BV4");
    cursor_skip(in, TREE_SETTINGS_SIZE);
    cursor_skip(in, (uint64_t)__builtin_bswap32(cursor_u32(in)) * TREE_NODE_SIZE);
    put_box(json, in);
    cursor_skip(in, cursor_u32(in));
    put_counts(json, vertex_count, face_count);
    resource_json_put_digest(document, vertices, faces);
}

static void skip_gauss_map(struct cursor *in)
{
    skip_block_header(in, "SUPM");
    skip_block_header(in, "GAUS");
    cursor_skip(in, sizeof(uint32_t));
    cursor_skip(in, 2 * (uint64_t)cursor_u32(in));
    skip_block_header(in, "VALE");
    uint64_t count = cursor_u32(in);
    uint64_t adjacent_count = cursor_u32(in);
    cursor_skip(in, count * (cursor_u32(in) > UINT8_MAX ? 2 : 1) + adjacent_count);
}

static void put_hull(struct document *document, struct cursor *in)
{
    struct json *json = document->json;
    json_put_string(json, "kind", "convex");
    put_layer_and_pose(json, in);
    skip_block_header(in, "CVXM");
    cursor_skip(in, sizeof(uint32_t));
    skip_block_header(in, "CLHL");
    skip_block_header(in, "CVHL");
    uint64_t vertex_count = cursor_u32(in);
    uint64_t edge_count = cursor_u32(in);
    uint64_t face_count = cursor_u32(in);
    uint64_t corner_count = cursor_u32(in);
    if (edge_count & HAS_EDGE_DATA)
        document_unsupported(document, "a hull has data for the GPU, whose layout is not public");
    struct bytes vertices = cursor_bytes(in, vertex_count * VERTEX_SIZE);
    struct bytes faces = cursor_bytes(in, face_count * HULL_FACE_SIZE + corner_count);
    cursor_skip(in, 2 * edge_count + 3 * vertex_count);
    put_box(json, in);
    cursor_skip(in, MASS_SIZE);
    if (cursor_f32(in) == 1)
        skip_gauss_map(in);
    cursor_skip(in, INNER_BOX_SIZE);
    put_counts(json, vertex_count, face_count);
    resource_json_put_digest(document, vertices, faces);
}

typedef void shape_writer(struct document *document, struct cursor *in);

static shape_writer *take_group(struct document *document, struct cursor *in)
{
    if (take_tag(in, "CVX"))
        return put_hull;
    if (take_tag(in, "TRI"))
        return put_triangles;
    if (take_tag(in, "ICP"))
        return put_primitive;
    if (document_u32(document, 0) >= FIRST_UNKNOWN_CONTENTS ||
        document_u32(document, BODY) >= FIRST_UNKNOWN_BODY)
        document_unsupported(document,
                             "the shapes of breakable and linked objects have no public layout");
    cursor_fail(in, "a group of shapes is not CVX, TRI or ICP");
    return NULL;
}

static void write_collision(struct document *document)
{
    static const char *const bodies[] = {NULL, "static", "rigid"};
    struct json *json = document->json;
    if (!document_expect(document, SIGNATURE, "PhysX", "the name of the physics engine"))
        return;
    json_begin_object(json);
    json_put_enum(json, "body", bodies, COUNT_OF(bodies), document_u32(document, BODY));
    json_put_array(json, "shapes");
    struct cursor in = document_at(document, HEADER_SIZE);
    struct json_mark mark = json_mark(json);
    while (cursor_remaining(&in) > 0 && document_ok(document)) {
        mark = json_mark(json);
        shape_writer *put_shape = take_group(document, &in);
        for (uint32_t left = cursor_u32(&in); left > 0 && put_shape && document_ok(document);
             left--) {
            mark = json_mark(json);
            json_begin_object(json);
            put_shape(document, &in);
            json_end_object(json);
        }
    }
    document_recover_value(document, &mark);
    json_end_array(json);
    json_end_object(json);
}

RESOURCE_READER(glacier_aloc_reader, write_collision, NULL, ".aloc");
