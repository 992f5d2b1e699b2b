#include "media/model/geometry.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

#include "base/memory.h"

#define WEIGHT_NOISE 1e-6 /* stored weights that add up to 1 may miss it by this as floats */

enum {
    HALF_BITS = 16,
    HALF_FRACTION_BITS = 10,
    HALF_EXPONENT_MASK = 0x1F,
    HALF_BIAS = 15,
};

static float float_of_half(uint32_t bits)
{
    int exponent = (int)(bits >> HALF_FRACTION_BITS & HALF_EXPONENT_MASK);
    uint32_t unit = 1 << HALF_FRACTION_BITS;
    float magnitude = ldexpf((float)(bits % unit + (exponent > 0 ? unit : 0)),
                             MAX(exponent, 1) - HALF_BIAS - HALF_FRACTION_BITS);
    if (exponent == HALF_EXPONENT_MASK)
        return NAN;
    return bits >> (HALF_BITS - 1) ? -magnitude : magnitude;
}

static uint32_t load_unsigned(const uint8_t *at, unsigned width)
{
    if (width == sizeof(uint32_t))
        return load_u32(at, ORDER_LITTLE);
    return width == sizeof(uint16_t) ? load_u16(at, ORDER_LITTLE) : *at;
}

static double component_at(const struct attribute *attribute, const uint8_t *at, size_t number)
{
    unsigned width = attribute->bits / CHAR_BIT;
    uint32_t mask = UINT32_MAX >> (32 - attribute->bits);
    uint32_t bits = attribute->bits == PACKED_BITS
                        ? load_u32(at, ORDER_LITTLE) >> number * PACKED_BITS & mask
                        : load_unsigned(at + number * width, width);
    uint32_t greatest = mask / 2;
    double with_sign = bits > greatest ? bits - (mask + 1.0) : bits;
    float single;
    switch (attribute->type) {
    case COMPONENT_UNORM:
        return (double)bits / mask;
    case COMPONENT_SNORM:
        return MAX(with_sign / greatest, -1);
    case COMPONENT_UNSIGNED:
        return bits;
    case COMPONENT_SIGNED:
        return with_sign;
    default:
        memcpy(&single, &bits, sizeof single);
        return attribute->bits == HALF_BITS ? float_of_half(bits) : single;
    }
}

static bool read_attribute(const struct attribute *attribute, uint32_t vertex_count,
                           struct geometry *geometry, struct error *error)
{
    SCOPED(loan_return) struct loan loan = {0};
    if (!stream_borrow(attribute->stream, attribute->offset,
                       attribute_extent(attribute, vertex_count), &loan, error))
        return false;
    for (size_t i = 0; i < vertex_count; i++) {
        for (size_t j = 0; j < attribute->count; j++) {
            double value = component_at(attribute, loan.bytes.data + i * attribute->stride, j);
            geometry->vertices[i][attribute->target + j] =
                (float)(attribute->is_scaled ? value * attribute->scale[j] + attribute->bias[j]
                                             : value);
        }
    }
    return true;
}

static bool read_indices(const struct mesh *mesh, uint32_t *indices, struct error *error)
{
    const struct index_list *list = &mesh->indices;
    SCOPED(loan_return) struct loan loan = {0};
    if (!stream_borrow(list->stream, list->offset, (uint64_t)mesh->index_count * list->width, &loan,
                       error))
        return false;
    for (size_t i = 0; i < mesh->index_count; i++)
        indices[i] = load_unsigned(loan.bytes.data + i * list->width, list->width) + list->bias;
    return true;
}

static bool generate(const struct model *model, const struct mesh *mesh, struct geometry *geometry,
                     struct error *error)
{
    SCOPED(loan_return) struct loan loan = {0};
    struct buffer no_output = buffer_empty(0);
    if (!stream_borrow_all(model->file, &loan, error))
        return false;
    struct document file = {
        .file = loan.bytes, .error = error, .out = &no_output, .allowance = SIZE_MAX};
    mesh->generate(&file, mesh, geometry);
    return error->code == 0;
}

/* NONE if it is no bone of the skin. */
static int32_t bone_of_joint(const struct skin *skin, float joint)
{
    size_t count = skin->bones_of_joints ? skin->joint_count : skin->bone_count;
    if (!(joint >= 0 && joint < (float)count))
        return NONE;
    uint32_t bone = skin->bones_of_joints ? skin->bones_of_joints[(size_t)joint] : (uint32_t)joint;
    return bone < skin->bone_count ? (int32_t)(skin->first_bone + bone) : NONE;
}

/* A bone that comes twice gets both weights. With no weight at all, the first joint has it all. */
static bool bind_vertex(const struct skin *skin, float vertex[VERTEX_FLOATS])
{
    float *joints = vertex + AT_JOINTS;
    float *weights = vertex + AT_WEIGHTS;
    double sum = 0;
    for (size_t i = skin->implies_first_weight; i < MAX_INFLUENCES; i++) {
        weights[i] =
            i < skin->influence_count && weights[i] > 0 && isfinite(weights[i]) ? weights[i] : 0;
        sum += weights[i];
    }
    if (skin->implies_first_weight || sum == 0) {
        weights[0] = sum < 1 - WEIGHT_NOISE ? (float)(1 - sum) : 0;
        sum += weights[0];
    }
    bool is_bound = true;
    for (size_t i = 0; i < MAX_INFLUENCES; i++) {
        int32_t bone = weights[i] > 0 ? bone_of_joint(skin, joints[i]) : 0;
        is_bound &= bone != NONE;
        joints[i] = (float)MAX(bone, 0);
        for (size_t earlier = 0; earlier < i && weights[i] > 0; earlier++) {
            if (weights[earlier] > 0 && joints[earlier] == joints[i]) {
                weights[earlier] += weights[i];
                weights[i] = joints[i] = 0;
            }
        }
    }
    for (size_t i = 0; i < MAX_INFLUENCES; i++)
        weights[i] = (float)(weights[i] / sum);
    return is_bound;
}

struct transform model_upright(const struct model *model)
{
    static const struct transform z_to_y = {{{1, 0, 0, 0}, {0, 0, 1, 0}, {0, -1, 0, 0}}};
    return model->is_z_up ? z_to_y : identity_transform;
}

/* glTF has no way to leave out one normal or one UV, so those that are no numbers are replaced. */
static bool place_vertex(const struct transform *transform, float vertex[VERTEX_FLOATS])
{
    static const float up[AXES] = {0, 1, 0};
    transform_point(transform, vertex + AT_POSITION);
    transform_normal(transform, vertex + AT_NORMAL);
    if (!vector_normalise(vertex + AT_NORMAL, AXES))
        memcpy(vertex + AT_NORMAL, up, sizeof up);
    for (size_t i = AT_UVS; i < AT_JOINTS; i++)
        vertex[i] = isfinite(vertex[i]) ? vertex[i] : 0;
    return isfinite(vertex[0]) && isfinite(vertex[1]) && isfinite(vertex[2]);
}

static bool place_vertices(const struct model *model, const struct mesh *mesh,
                           struct geometry *geometry, bool *has_stray_joints, struct error *error)
{
    const struct skin *skin = &mesh->skin;
    struct transform upright = model_upright(model);
    struct transform to_scene = transform_multiply(&upright, &mesh->transform);
    struct transform transform = to_scene;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        float *vertex = geometry->vertices[i];
        bool is_bound = skin->influence_count == 0 || bind_vertex(skin, vertex);
        *has_stray_joints |= !is_bound;
        if (skin->is_in_bone_space && !is_bound)
            return format_error(error, NO_OFFSET, "vertex %" PRIu32 " is placed by no bone", i);
        if (skin->is_in_bone_space)
            transform =
                transform_multiply(&to_scene, &model->bones[(size_t)vertex[AT_JOINTS]].world);
        if (!place_vertex(&transform, vertex))
            return format_error(error, NO_OFFSET, "the position of vertex %" PRIu32 " is no number",
                                i);
    }
    return true;
}

/* A mirror turns triangles inside out. */
static bool check_triangles(const struct mesh *mesh, uint32_t *indices, struct error *error)
{
    bool is_mirrored = transform_determinant(&mesh->transform) < 0;
    for (size_t i = 0; i < mesh->index_count; i++) {
        uint32_t index = indices[i];
        if (index >= mesh->vertex_count)
            return format_error(error, NO_OFFSET, "a triangle names vertex %" PRIu32 " of %" PRIu32,
                                index, mesh->vertex_count);
        if (is_mirrored && i % 3 == 2) {
            indices[i] = indices[i - 1];
            indices[i - 1] = index;
        }
    }
    return true;
}

bool geometry_decode(const struct model *model, const struct mesh *mesh, struct geometry *geometry,
                     bool *has_stray_joints, struct error *error)
{
    *geometry = (struct geometry){
        memory_zeroed_or_error(mesh->vertex_count, sizeof *geometry->vertices, error),
        memory_zeroed_or_error(mesh->index_count, sizeof *geometry->indices, error),
    };
    if (!geometry->vertices || !geometry->indices)
        return false;
    for (size_t i = 0; i < mesh->attribute_count; i++) {
        if (!read_attribute(&mesh->attributes[i], mesh->vertex_count, geometry, error))
            return false;
    }
    return (mesh->generate ? generate(model, mesh, geometry, error)
                           : read_indices(mesh, geometry->indices, error)) &&
           check_triangles(mesh, geometry->indices, error) &&
           place_vertices(model, mesh, geometry, has_stray_joints, error);
}

void geometry_free(struct geometry *geometry)
{
    free(geometry->vertices);
    free(geometry->indices);
}
