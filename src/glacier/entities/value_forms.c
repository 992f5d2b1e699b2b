#include "glacier/entities/value_forms.h"

#include <ctype.h>
#include <math.h>

#include "glacier/bin1/types.h"
#include "media/model/transform.h"
#include "text/text.h"
#include "text/uuid.h"

#define GIMBAL_LOCK 0.9999999
#define LEAST_SCALING 0.005
#define LEAST_SHEAR 0.001
#define LEAST_CHANGE 0.0001 /* for diff: above the noise of a float's last digits */
#define DEGREES (180 / M_PI)

enum {
    X,
    Y,
    Z,
    MAX_CHANNELS = 4,
};

static void put_vector(struct json *json, const char *key, const double vector[AXES])
{
    json_put_line_object(json, key);
    json_put_float(json, "x", (float)vector[X] + 0.0F); /* which makes -0 into 0 */
    json_put_float(json, "y", (float)vector[Y] + 0.0F);
    json_put_float(json, "z", (float)vector[Z] + 0.0F);
    json_end_object(json);
}

/* Divides each column by its length. False if one has none. */
static bool take_out_scale(struct transform *transform, double scale[AXES])
{
    double(*m)[AXES + 1] = transform->rows;
    bool is_mirrored = transform_determinant(transform) < 0;
    for (size_t j = 0; j < AXES; j++) {
        scale[j] = sqrt(m[X][j] * m[X][j] + m[Y][j] * m[Y][j] + m[Z][j] * m[Z][j]);
        if (!isnormal(scale[j]))
            return false;
        scale[j] = j == X && is_mirrored ? -scale[j] : scale[j];
        for (size_t i = 0; i < AXES; i++)
            m[i][j] /= scale[j];
    }
    return true;
}

/* The largest cosine between two columns, which have length 1. */
static double shear_of(double m[AXES][AXES + 1])
{
    double shear = 0;
    for (size_t j = 0; j < AXES; j++) {
        size_t k = (j + 1) % AXES;
        shear = fmax(shear, fabs(m[X][j] * m[X][k] + m[Y][j] * m[Y][k] + m[Z][j] * m[Z][k]));
    }
    return shear;
}

static bool write_transform(struct json *json, struct cursor *in)
{
    struct transform transform = {0};
    double(*m)[AXES + 1] = transform.rows;
    double position[AXES];
    double scale[AXES];
    for (size_t i = 0; i < AXES; i++) {
        for (size_t j = 0; j < AXES; j++)
            m[i][j] = cursor_f32(in);
    }
    for (size_t i = 0; i < AXES; i++)
        position[i] = cursor_f32(in);
    if (!take_out_scale(&transform, scale) ||
        shear_of(m) >= (json->for_diff ? LEAST_CHANGE : LEAST_SHEAR))
        return false;

    bool is_locked = fabs(m[X][Z]) >= GIMBAL_LOCK;
    const double rotation[AXES] = {
        DEGREES * (is_locked ? atan2(m[Z][Y], m[Y][Y]) : atan2(-m[Y][Z], m[Z][Z])),
        DEGREES * asin(fmax(-1, fmin(m[X][Z], 1))),
        DEGREES * (is_locked ? 0 : atan2(-m[X][Y], m[X][X])),
    };
    double scaling = fmax(fabs(scale[X] - 1), fmax(fabs(scale[Y] - 1), fabs(scale[Z] - 1)));
    json_begin_object(json);
    put_vector(json, "rotation", rotation);
    put_vector(json, "position", position);
    if (scaling >= (json->for_diff ? LEAST_CHANGE : LEAST_SCALING))
        put_vector(json, "scale", scale);
    json_end_object(json);
    return true;
}

static bool write_colour(struct json *json, struct cursor *in, size_t channel_count)
{
    uint8_t channels[MAX_CHANNELS];
    for (size_t i = 0; i < channel_count; i++) {
        double exact = (double)cursor_f32(in) * UINT8_MAX;
        double rounded = round(exact);
        if (!(rounded >= 0 && rounded <= UINT8_MAX) ||
            (json->for_diff && fabs(exact - rounded) >= LEAST_CHANGE))
            return false;
        channels[i] = (uint8_t)rounded;
    }
    char text[1 + 2 * MAX_CHANNELS] = "#";
    text_write_hex(text + 1, channels, channel_count);
    json_text(json, bytes_of(text, 1 + 2 * channel_count));
    return true;
}

static void write_repository_id(struct json *json, struct cursor *in)
{
    uint8_t uuid[UUID_SIZE];
    char text[UUID_LENGTH];
    cursor_copy(in, uuid, sizeof uuid);
    uuid_swap_guid(uuid);
    uuid_write(text, uuid);
    for (size_t i = 0; i < sizeof text; i++)
        text[i] = (char)toupper((unsigned char)text[i]);
    json_text(json, bytes_of(text, sizeof text));
}

bool value_form_write(struct json *json, const struct record_type *type, struct cursor *in)
{
    if (type == &bin1_matrix_type)
        return write_transform(json, in);
    if (type == &bin1_colour_type || type == &bin1_colour_with_alpha_type)
        return write_colour(json, in, type->size / sizeof(float));
    if (type == &bin1_guid_type)
        json_guid(json, in);
    else if (type == &record_guid)
        write_repository_id(json, in);
    else
        return false;
    return true;
}
