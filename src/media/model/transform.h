/* Affine transforms, which act on column vectors. */
#ifndef MEDIA_MODEL_TRANSFORM_H
#define MEDIA_MODEL_TRANSFORM_H

#include <stdbool.h>

enum {
    AXES = 3,
    QUATERNION_SIZE = 4,
};

/* The fourth column is the translation. */
struct transform {
    double rows[AXES][AXES + 1];
};

/* Scales, then rotates, then translates. */
struct pose {
    float translation[AXES];
    float rotation[QUATERNION_SIZE]; /* x, y, z, w */
    float scale[AXES];
};

extern const struct transform identity_transform;
extern const struct pose identity_pose;

/* `second` is applied first. */
struct transform transform_multiply(const struct transform *first, const struct transform *second);
double transform_determinant(const struct transform *transform);
/* The identity if there is no inverse. */
struct transform transform_invert(const struct transform *transform);

void transform_point(const struct transform *transform, float point[AXES]);
/* The result is not of unit length. */
void transform_normal(const struct transform *transform, float normal[AXES]);

/* The rotation need not be of unit length. */
struct transform transform_of_pose(const struct pose *pose);
/* Any shear is lost. */
struct pose pose_of_transform(const struct transform *transform);

/* Turns about X, then Y, then Z, in radians. */
void rotation_of_angles(const float angles[AXES], float rotation[QUATERNION_SIZE]);

/* Makes it of unit length. False, and unchanged, if it has no finite length. */
bool vector_normalise(float *vector, unsigned size);

#endif
