/*
 * A GLB is "glTF", u32 2, its u32 size, and chunks of a u32 size, a type and a body: JSON, padded
 * with spaces, and then the arrays. As a block stream it is the JSON with the bones' matrices, and
 * then each mesh. The JSON has the bounds of the positions, so room is left for the longest.
 */
#include "media/model/glb.h"

#include <math.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "media/model/geometry.h"
#include "media/model/gltf_json.h"
#include "media/model/gltf_layout.h"
#include "stream/blocks.h"
#include "stream/compose.h"

enum {
    HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    TAG_SIZE = 4,
    VERSION = 2,
};

struct glb {
    struct model *model;
    uint32_t size, json_size, binary_size;
};

static uint8_t *put_u32(uint8_t *out, uint32_t value)
{
    store_u32(out, value, ORDER_LITTLE);
    return out + sizeof value;
}

static uint8_t *put_float(uint8_t *out, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_u32(out, bits);
}

static uint8_t *put_integer(uint8_t *out, uint32_t value, enum gltf_type type)
{
    if (type == GLTF_U32)
        return put_u32(out, value);
    store_u16(out, (uint16_t)value, ORDER_LITTLE);
    return out + sizeof(uint16_t);
}

static bool decode(const struct model *model, size_t number, struct geometry *geometry,
                   bool *has_stray_joints, struct error *error)
{
    return geometry_decode(model, &model->meshes[number], geometry, has_stray_joints, error) ||
           error_prefix(error, "mesh %zu: ", number);
}

static void write_array(const struct gltf_array *array, const struct geometry *geometry,
                        uint8_t *out)
{
    for (size_t i = 0; i < array->count; i++) {
        for (size_t field = array->field; field < array->field + array->components; field++) {
            if (field == INDICES)
                out = put_integer(out, geometry->indices[i], array->type);
            else if (array->type == GLTF_FLOAT)
                out = put_float(out, geometry->vertices[i][field]);
            else
                out = put_integer(out, (uint32_t)geometry->vertices[i][field], array->type);
        }
    }
    memset(out, 0, gltf_padded(array->size) - array->size);
}

static bool write_mesh(const struct model *model, size_t number, uint8_t *out, struct error *error)
{
    SCOPED(geometry_free) struct geometry geometry;
    if (!decode(model, number, &geometry, &(bool){false}, error))
        return false;
    struct gltf_arrays arrays = gltf_arrays_of(&model->meshes[number]);
    for (size_t i = 0; i < arrays.count; out += gltf_padded(arrays.all[i++].size))
        write_array(&arrays.all[i], &geometry, out);
    return true;
}

static bool measure_mesh(const struct model *model, size_t number, struct mesh_facts *facts,
                         struct error *error)
{
    SCOPED(geometry_free) struct geometry geometry;
    *facts = (struct mesh_facts){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    if (!decode(model, number, &geometry, &facts->has_stray_joints, error))
        return false;
    for (size_t i = 0; i < model->meshes[number].vertex_count; i++) {
        for (size_t axis = 0; axis < AXES; axis++) {
            facts->min[axis] = MIN(facts->min[axis], geometry.vertices[i][AT_POSITION + axis]);
            facts->max[axis] = MAX(facts->max[axis], geometry.vertices[i][AT_POSITION + axis]);
        }
    }
    return true;
}

/* Column by column. They take the upright vertices, whereas the bones keep the game's axes. */
static void write_matrices(const struct model *model, uint8_t *out)
{
    struct transform upright = model_upright(model);
    struct transform to_game = transform_invert(&upright);
    for (size_t i = 0; i < model->bone_count; i++) {
        struct transform matrix = transform_multiply(&model->bones[i].inverse_bind, &to_game);
        for (size_t column = 0; column <= AXES; column++) {
            for (size_t row = 0; row < AXES; row++)
                out = put_float(out, (float)matrix.rows[row][column]);
            out = put_float(out, column == AXES ? 1.0F : 0.0F);
        }
    }
}

static bool write_start(const struct glb *glb, uint8_t *out, struct error *error)
{
    const struct model *model = glb->model;
    SCOPED_FREE struct mesh_facts *facts =
        memory_zeroed_or_error(model->mesh_count, sizeof *facts, error);
    for (size_t i = 0; i < model->mesh_count && error->code == 0; i++)
        measure_mesh(model, i, &facts[i], error);
    if (error->code != 0)
        return false;
    SCOPED(buffer_free) struct buffer json = buffer_empty(glb->json_size);
    gltf_json_write(model, facts, &json);
    if (!buffer_check(&json, error))
        return false;
    out = put_u32(put_u32(mempcpy(out, "glTF", TAG_SIZE), VERSION), glb->size);
    out = mempcpy(put_u32(out, glb->json_size), "JSON", TAG_SIZE);
    memcpy(memset(out, ' ', glb->json_size), json.data, json.size);
    if (glb->binary_size > 0)
        write_matrices(model,
                       mempcpy(put_u32(out + glb->json_size, glb->binary_size), "BIN", TAG_SIZE));
    return true;
}

static bool write_block(const struct block_job *job, struct error *error)
{
    const struct glb *glb = job->state;
    return job->index == 0 ? write_start(glb, job->out, error)
                           : write_mesh(glb->model, job->index - 1, job->out, error);
}

static void free_glb(void *glb)
{
    model_free(((struct glb *)glb)->model);
    free(glb);
}

/* The limits on a model keep all of its sizes within 32 bits. */
struct stream *glb_stream(struct cache *cache, struct model *model, struct error *error)
{
    static const struct block_codec codec = {.decode = write_block, .free_state = free_glb};
    struct block_table table = {
        .count = 1 + model->mesh_count, .codec = &codec, .state_size = sizeof(struct glb)};
    SCOPED(buffer_free) struct buffer longest = buffer_empty(MAX_VIEW_SIZE);
    gltf_json_write(model, NULL, &longest);
    if (!buffer_check(&longest, error) || !block_table_allocate(&table, error)) {
        model_free(model);
        return NULL;
    }
    struct glb *glb = table.state;
    *glb = (struct glb){model, .json_size = gltf_padded((uint32_t)longest.size),
                        .binary_size = (uint32_t)gltf_binary_size(model)};
    uint32_t start_size = HEADER_SIZE + CHUNK_HEADER_SIZE + glb->json_size +
                          (glb->binary_size > 0 ? CHUNK_HEADER_SIZE : 0);
    glb->size = start_size + glb->binary_size;
    table.blocks[0].size = start_size + gltf_matrices_size(model);
    for (size_t i = 0; i < model->mesh_count; i++)
        table.blocks[i + 1].size = gltf_arrays_of(&model->meshes[i]).size;
    table.state_size += model_footprint(model);
    return block_stream_new(cache, &table, error);
}

/* Each generated mesh borrows the whole file, which is free only from memory. */
static void keep_file_in_memory(struct model *model, struct bytes file, struct error *error)
{
    size_t i = 0;
    while (i < model->mesh_count && !model->meshes[i].generate)
        i++;
    if (i == model->mesh_count || error->code != 0)
        return;
    SCOPED_STREAM struct stream *copy = stream_copy_of(file, error);
    if (copy && !(model->file = model_keep(model, copy)))
        error_no_memory(error);
}

struct stream *glb_open_document(const struct subject *subject, model_reader *read,
                                 struct error *error)
{
    struct model *model = model_new(error);
    if (!model)
        return NULL;
    struct buffer no_output = buffer_empty(0);
    struct document document = {.subject = subject, .error = error, .out = &no_output};
    SCOPED(loan_return) struct loan loan = {0};
    model->file = model_keep(model, subject->content);
    if (model->file && document_load(&document, &loan))
        read(&document, model);
    bool is_empty = model->mesh_count + model->bone_count + model->notes.count == 0;
    model_note_error(model, "it is not whole", error);
    keep_file_in_memory(model, loan.bytes, error);
    bool is_promised =
        subject->view->exists &&
        subject->view->exists(
            subject, bytes_of(loan.bytes.data, MIN(loan.bytes.size, PEEK_SIZE))) == VIEW_PRESENT;
    if (error->code == 0 && (!is_empty || is_promised))
        return glb_stream(context_cache(subject->context), model, error);
    model_free(model);
    return NULL;
}

enum presence glb_always_exists(const struct subject *subject, struct bytes head)
{
    (void)subject, (void)head;
    return VIEW_PRESENT;
}
