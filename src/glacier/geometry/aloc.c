#include "glacier/geometry/aloc.h"

#include "format/document_errors.h"

enum {
    SIGNATURE = 14,
    HEADER_SIZE = 19,
    FIRST_UNKNOWN_CONTENTS = 128,
    FIRST_UNKNOWN_BODY = 16,
    TAG_SIZE = 4,
    POSE_SIZE = 28,
    BOX_SIZE = 24,

    HAS_MATERIALS = 1,
    HAS_REMAP = 2,
    HAS_BYTE_INDICES = 4,
    HAS_SHORT_INDICES = 8,
    HAS_ADJACENCY = 0x10,
    HAS_GPU_DATA = 0x20,
    TREE_SETTINGS_SIZE = 48,
    TREE_NODE_SIZE = 16,

    HAS_EDGE_DATA = 0x8000,
    MASS_SIZE = 52,
    INNER_BOX_SIZE = 16,
};

const char *shape_name(enum shape_kind kind)
{
    static const char *const names[] = {"box", "capsule", "sphere", "convex", "mesh"};
    return names[kind];
}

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

static struct range take_range(struct cursor *in, uint64_t size)
{
    struct range range = {cursor_offset(in), size};
    cursor_skip(in, size);
    return range;
}

/* It comes after an f32. */
static uint64_t take_box(struct cursor *in)
{
    cursor_skip(in, sizeof(float));
    return take_range(in, BOX_SIZE).offset;
}

/* The fewest bytes that hold it. */
static unsigned width_of(uint32_t maximum)
{
    return maximum > UINT16_MAX ? 4 : 1 + (maximum > UINT8_MAX);
}

static void read_primitive(struct shapes *shapes, struct shape *shape)
{
    static const char tags[][TAG_SIZE] = {
        [SHAPE_BOX] = "BOX", [SHAPE_CAPSULE] = "CAP", [SHAPE_SPHERE] = "SPH"};
    struct cursor *in = &shapes->in;
    for (shape->kind = SHAPE_BOX; !take_tag(in, tags[shape->kind]); shape->kind++) {
        if (shape->kind == SHAPE_SPHERE) {
            cursor_fail(in, "a primitive is no box, capsule or sphere");
            return;
        }
    }
    shape->size = take_range(in, shape_measure_count(shape->kind) * sizeof(float)).offset;
    shape->layer = cursor_u64(in);
    shape->pose = take_range(in, POSE_SIZE).offset;
}

static void read_mesh(struct shapes *shapes, struct shape *shape)
{
    struct cursor *in = &shapes->in;
    shape->kind = SHAPE_MESH;
    shape->layer = cursor_u64(in);
    skip_block_header(in, "MESH");
    cursor_skip(in, sizeof(uint32_t));
    uint32_t flags = cursor_u32(in);
    shape->vertex_count = cursor_u32(in);
    uint64_t face_count = shape->face_count = cursor_u32(in);
    if (flags & HAS_GPU_DATA)
        document_unsupported(shapes->document,
                             "a mesh has data for the GPU, whose layout is not public");
    shape->index_size = flags & HAS_SHORT_INDICES ? 2 : 4;
    shape->index_size = flags & HAS_BYTE_INDICES ? 1 : shape->index_size;
    shape->vertices = take_range(in, (uint64_t)shape->vertex_count * ALOC_VERTEX_SIZE);
    shape->faces = take_range(in, face_count * 3 * shape->index_size);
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
    shape->box = take_box(in);
    cursor_skip(in, cursor_u32(in));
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

static void read_hull(struct shapes *shapes, struct shape *shape)
{
    struct cursor *in = &shapes->in;
    shape->kind = SHAPE_HULL;
    shape->layer = cursor_u64(in);
    shape->pose = take_range(in, POSE_SIZE).offset;
    skip_block_header(in, "CVXM");
    cursor_skip(in, sizeof(uint32_t));
    skip_block_header(in, "CLHL");
    skip_block_header(in, "CVHL");
    uint64_t vertex_count = shape->vertex_count = cursor_u32(in);
    uint64_t edge_count = cursor_u32(in);
    shape->face_count = cursor_u32(in);
    uint64_t corner_count = cursor_u32(in);
    if (shape->face_count > UINT16_MAX) /* its first corner would not fit */
        cursor_fail(in, "a hull has too many faces");
    if (edge_count & HAS_EDGE_DATA)
        document_unsupported(shapes->document,
                             "a hull has data for the GPU, whose layout is not public");
    shape->vertices = take_range(in, vertex_count * ALOC_VERTEX_SIZE);
    shape->faces = take_range(in, (uint64_t)shape->face_count * ALOC_FACE_SIZE + corner_count);
    cursor_skip(in, 2 * edge_count + 3 * vertex_count);
    shape->box = take_box(in);
    cursor_skip(in, MASS_SIZE);
    if (cursor_f32(in) == 1)
        skip_gauss_map(in);
    cursor_skip(in, INNER_BOX_SIZE);
}

static void read_group(struct shapes *shapes)
{
    struct document *document = shapes->document;
    struct cursor *in = &shapes->in;
    if (take_tag(in, "CVX")) {
        shapes->read = read_hull;
    } else if (take_tag(in, "TRI")) {
        shapes->read = read_mesh;
    } else if (take_tag(in, "ICP")) {
        shapes->read = read_primitive;
    } else {
        if (document_u32(document, 0) >= FIRST_UNKNOWN_CONTENTS ||
            document_u32(document, ALOC_BODY) >= FIRST_UNKNOWN_BODY)
            document_unsupported(
                document, "the shapes of breakable and linked objects have no public layout");
        cursor_fail(in, "a group of shapes is not CVX, TRI or ICP");
    }
    shapes->left = cursor_u32(in);
}

bool shapes_open(struct shapes *shapes, struct document *document)
{
    bool is_collision =
        document_expect(document, SIGNATURE, "PhysX", "the name of the physics engine");
    *shapes = (struct shapes){document, document_at(document, HEADER_SIZE)};
    return is_collision;
}

bool shapes_next(struct shapes *shapes, struct shape *shape)
{
    while (shapes->left == 0 && cursor_remaining(&shapes->in) > 0)
        read_group(shapes);
    if (shapes->left == 0)
        return false;
    shapes->left--;
    *shape = (struct shape){.start = cursor_offset(&shapes->in)};
    shapes->read(shapes, shape);
    return document_ok(shapes->document);
}

struct shape shapes_hull_at(struct document *document, uint64_t start)
{
    struct shape hull = {.start = start};
    read_hull(&(struct shapes){document, document_at(document, start)}, &hull);
    return hull;
}
