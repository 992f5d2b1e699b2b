/* An ALOC as JSON and as a model. */
#include <math.h>

#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "glacier/geometry/aloc.h"
#include "glacier/resource_json.h"
#include "media/model/glb.h"

enum {
    FACE_FIRST_CORNER = 16,
    FACE_CORNER_COUNT = 18,
    BOX_CORNERS = 8,
    BOX_INDICES = 36,
    SPHERE_RINGS = 8,
    SPHERE_SECTORS = 16,
};

static void write_shape(struct document *document, const struct shape *shape)
{
    struct json *json = document->json;
    json_begin_object(json);
    json_put_string(json, "kind", shape_name(shape->kind));
    json_key(json, "layer"); /* it has 64 bits, but there are 30 layers */
    if (shape->layer <= UINT32_MAX)
        json_number(json, (int64_t)shape->layer);
    else
        json_uint64(json, shape->layer);
    if (shape->pose != 0) {
        document_put_vector(document, "position", shape->pose, AXES);
        document_put_vector(document, "rotation", shape->pose + ALOC_VERTEX_SIZE, QUATERNION_SIZE);
    }
    if (shape->size != 0) {
        document_put_vector(document, "size", shape->size, shape_measure_count(shape->kind));
    } else {
        document_put_vector(document, "min", shape->box, AXES);
        document_put_vector(document, "max", shape->box + ALOC_VERTEX_SIZE, AXES);
        json_put_number(json, "vertex_count", shape->vertex_count);
        json_put_number(json, "face_count", shape->face_count);
        resource_json_put_digest(
            document, document_bytes(document, shape->vertices.offset, shape->vertices.size),
            document_bytes(document, shape->faces.offset, shape->faces.size));
    }
    json_end_object(json);
}

static void write_collision(struct document *document)
{
    static const char *const bodies[] = {NULL, "static", "rigid"};
    struct json *json = document->json;
    struct shapes shapes;
    if (!shapes_open(&shapes, document))
        return;
    json_begin_object(json);
    json_put_enum(json, "body", bodies, COUNT_OF(bodies), document_u32(document, ALOC_BODY));
    json_put_array(json, "shapes");
    for (struct shape shape; shapes_next(&shapes, &shape);)
        write_shape(document, &shape);
    struct json_mark mark = json_mark(json);
    document_recover_value(document, &mark);
    json_end_array(json);
    json_end_object(json);
}

/* From -1 to 1. A corner's number has a bit for each axis. */
static void generate_box(struct document *file, const struct mesh *mesh, struct geometry *geometry)
{
    (void)file, (void)mesh;
    static const uint32_t indices[BOX_INDICES] = {0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                                  0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                                                  0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    memcpy(geometry->indices, indices, sizeof indices);
    for (size_t corner = 0; corner < BOX_CORNERS; corner++) {
        for (size_t axis = 0; axis < AXES; axis++)
            geometry->vertices[corner][AT_POSITION + axis] = corner >> axis & 1 ? 1 : -1;
    }
}

/* Of radius 1, from the top down. */
static void generate_sphere(struct document *file, const struct mesh *mesh,
                            struct geometry *geometry)
{
    (void)file;
    uint32_t *index = geometry->indices;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        uint32_t ring = i / SPHERE_SECTORS;
        uint32_t next = ring * SPHERE_SECTORS + (i + 1) % SPHERE_SECTORS;
        double down = M_PI * ring / SPHERE_RINGS;
        double around = 2 * M_PI * (i % SPHERE_SECTORS) / SPHERE_SECTORS;
        const float position[] = {(float)(sin(down) * cos(around)),
                                  (float)(sin(down) * sin(around)), (float)cos(down)};
        const uint32_t quad[] = {i,    i + SPHERE_SECTORS, next,
                                 next, i + SPHERE_SECTORS, next + SPHERE_SECTORS};
        memcpy(geometry->vertices[i] + AT_POSITION, position, sizeof position);
        if (ring < SPHERE_RINGS)
            index = mempcpy(index, quad, sizeof quad);
    }
}

/* Each face is a fan of triangles. Gives the count of indices, and writes them unless NULL. */
static uint64_t triangulate(const struct document *document, const struct shape *hull,
                            uint32_t *indices)
{
    uint64_t corners = hull->faces.offset + (uint64_t)hull->face_count * ALOC_FACE_SIZE;
    uint64_t count = 0;
    for (uint64_t face = hull->faces.offset; face < corners; face += ALOC_FACE_SIZE) {
        uint64_t first = corners + document_u16(document, face + FACE_FIRST_CORNER);
        for (unsigned i = 2; i < document_u8(document, face + FACE_CORNER_COUNT); i++, count += 3) {
            if (!indices)
                continue;
            indices[count] = document_u8(document, first);
            indices[count + 1] = document_u8(document, first + i - 1);
            indices[count + 2] = document_u8(document, first + i);
        }
    }
    return count;
}

static void generate_hull(struct document *file, const struct mesh *mesh, struct geometry *geometry)
{
    struct shape hull = shapes_hull_at(file, mesh->at);
    triangulate(file, &hull, geometry->indices);
}

static struct transform place(const struct document *document, const struct shape *shape)
{
    struct pose pose = identity_pose;
    for (size_t i = 0; shape->pose != 0 && i < QUATERNION_SIZE; i++)
        pose.rotation[i] =
            document_f32(document, shape->pose + ALOC_VERTEX_SIZE + i * sizeof(float));
    for (size_t i = 0; shape->pose != 0 && i < AXES; i++) {
        pose.translation[i] = document_f32(document, shape->pose + i * sizeof(float));
        if (shape->size != 0)
            pose.scale[i] = document_f32(
                document, shape->size + (shape->kind == SHAPE_BOX ? i * sizeof(float) : 0));
    }
    return transform_of_pose(&pose);
}

static void add_shape(struct document *document, struct model *model, const struct shape *shape)
{
    struct mesh mesh = mesh_default();
    mesh.name = bytes_of_string(shape_name(shape->kind));
    mesh.transform = place(document, shape);
    mesh.at = shape->start;
    mesh.vertex_count = shape->vertex_count;
    if (shape->size == 0)
        mesh_add_attribute(&mesh,
                           &(struct attribute){AT_POSITION, AXES, COMPONENT_FLOAT, 32, model->file,
                                               shape->vertices.offset, ALOC_VERTEX_SIZE});
    switch (shape->kind) {
    case SHAPE_BOX:
        mesh.generate = generate_box;
        mesh.vertex_count = BOX_CORNERS;
        mesh.index_count = BOX_INDICES;
        break;
    case SHAPE_CAPSULE:
        model_note(model, "capsules are left out, since their axis is not known");
        break;
    case SHAPE_SPHERE:
        mesh.generate = generate_sphere;
        mesh.vertex_count = (SPHERE_RINGS + 1) * SPHERE_SECTORS;
        mesh.index_count = SPHERE_RINGS * SPHERE_SECTORS * 6;
        break;
    case SHAPE_HULL:
        mesh.generate = generate_hull;
        mesh.index_count = (uint32_t)triangulate(document, shape, NULL);
        break;
    case SHAPE_MESH:
        mesh.index_count = 3 * shape->face_count;
        mesh.indices = (struct index_list){model->file, shape->faces.offset, shape->index_size};
    }
    model_add_mesh(model, &mesh, document->error);
}

static void read_model(struct document *document, struct model *model)
{
    struct shapes shapes;
    model->is_z_up = true;
    if (!shapes_open(&shapes, document))
        return;
    for (struct shape shape; shapes_next(&shapes, &shape);)
        add_shape(document, model, &shape);
}

static struct stream *open_model(const struct subject *subject, struct error *error)
{
    return glb_open_document(subject, read_model, error);
}

RESOURCE_READER_WITH(glacier_aloc_reader, ".aloc", NULL,
                     {".json", LIST_JSON, .write = write_collision},
                     {".glb", LIST_MEDIA, .open = open_model});
