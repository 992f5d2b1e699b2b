#include "media/model/transform.h"

#include <math.h>

const struct transform identity_transform = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
const struct pose identity_pose = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};

struct transform transform_multiply(const struct transform *first, const struct transform *second)
{
    struct transform product = {0};
    for (int i = 0; i < AXES; i++) {
        product.rows[i][AXES] = first->rows[i][AXES];
        for (int j = 0; j <= AXES; j++) {
            for (int k = 0; k < AXES; k++)
                product.rows[i][j] += first->rows[i][k] * second->rows[k][j];
        }
    }
    return product;
}

static double cofactor(const struct transform *transform, int i, int j)
{
    const double *next = transform->rows[(i + 1) % AXES];
    const double *last = transform->rows[(i + 2) % AXES];
    return next[(j + 1) % AXES] * last[(j + 2) % AXES] -
           next[(j + 2) % AXES] * last[(j + 1) % AXES];
}

double transform_determinant(const struct transform *transform)
{
    double sum = 0;
    for (int j = 0; j < AXES; j++)
        sum += transform->rows[0][j] * cofactor(transform, 0, j);
    return sum;
}

struct transform transform_invert(const struct transform *transform)
{
    double determinant = transform_determinant(transform);
    if (!isnormal(determinant))
        return identity_transform;
    struct transform inverse = {0};
    for (int i = 0; i < AXES; i++) {
        for (int j = 0; j < AXES; j++) {
            inverse.rows[i][j] = cofactor(transform, j, i) / determinant;
            inverse.rows[i][AXES] -= inverse.rows[i][j] * transform->rows[j][AXES];
        }
    }
    return inverse;
}

void transform_point(const struct transform *transform, float point[AXES])
{
    const double x = point[0], y = point[1], z = point[2];
    for (int i = 0; i < AXES; i++) {
        const double *row = transform->rows[i];
        point[i] = (float)(row[0] * x + row[1] * y + row[2] * z + row[AXES]);
    }
}

void transform_normal(const struct transform *transform, float normal[AXES])
{
    const double sign = transform_determinant(transform) < 0 ? -1 : 1;
    const double x = normal[0], y = normal[1], z = normal[2];
    for (int i = 0; i < AXES; i++)
        normal[i] = (float)(sign * (cofactor(transform, i, 0) * x + cofactor(transform, i, 1) * y +
                                    cofactor(transform, i, 2) * z));
}

struct transform transform_of_pose(const struct pose *pose)
{
    const double x = pose->rotation[0], y = pose->rotation[1], z = pose->rotation[2],
                 w = pose->rotation[3];
    const double squared_length = x * x + y * y + z * z + w * w;
    const double s = squared_length > 0 ? 2 / squared_length : 0;
    struct transform result = {{
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    }};
    for (int i = 0; i < AXES; i++) {
        result.rows[i][AXES] = pose->translation[i];
        for (int j = 0; j < AXES; j++)
            result.rows[i][j] *= pose->scale[j];
    }
    return result;
}

/* Each row of `products` is the quaternion times four of one component. The largest is exact. */
static void find_rotation(double m[AXES][AXES], float rotation[QUATERNION_SIZE])
{
    const double products[QUATERNION_SIZE][QUATERNION_SIZE] = {
        {1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
        {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
        {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]},
    };
    int largest = 0;
    for (int i = 1; i < QUATERNION_SIZE; i++)
        largest = products[i][i] > products[largest][largest] ? i : largest;
    for (int i = 0; i < QUATERNION_SIZE; i++)
        rotation[i] = (float)products[largest][i];
    vector_normalise(rotation, QUATERNION_SIZE);
}

struct pose pose_of_transform(const struct transform *transform)
{
    const double(*rows)[AXES + 1] = transform->rows;
    struct pose pose;
    double turn[AXES][AXES];
    for (int j = 0; j < AXES; j++) {
        double scale = hypot(hypot(rows[0][j], rows[1][j]), rows[2][j]);
        scale = j == 0 && transform_determinant(transform) < 0 ? -scale : scale;
        pose.translation[j] = (float)rows[j][AXES];
        pose.scale[j] = (float)scale;
        for (int i = 0; i < AXES; i++)
            turn[i][j] = scale != 0 ? rows[i][j] / scale : i == j;
    }
    find_rotation(turn, pose.rotation);
    return pose;
}

void rotation_of_angles(const float angles[AXES], float rotation[QUATERNION_SIZE])
{
    const double cx = cos(angles[0] / 2.0), cy = cos(angles[1] / 2.0), cz = cos(angles[2] / 2.0);
    const double sx = sin(angles[0] / 2.0), sy = sin(angles[1] / 2.0), sz = sin(angles[2] / 2.0);
    rotation[0] = (float)(sx * cy * cz - cx * sy * sz);
    rotation[1] = (float)(cx * sy * cz + sx * cy * sz);
    rotation[2] = (float)(cx * cy * sz - sx * sy * cz);
    rotation[3] = (float)(cx * cy * cz + sx * sy * sz);
}

bool vector_normalise(float *vector, unsigned size)
{
    double sum = 0;
    for (unsigned i = 0; i < size; i++)
        sum += (double)vector[i] * vector[i];
    if (!isnormal(sum))
        return false;
    for (unsigned i = 0; i < size; i++)
        vector[i] = (float)(vector[i] / sqrt(sum));
    return true;
}
