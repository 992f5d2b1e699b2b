#include "decima/models/transforms.h"

static const char *const components[AXES + 1] = {"X", "Y", "Z", "W"};
static const char *const columns[AXES + 1] = {"Col0", "Col1", "Col2", "Col3"};
static const char *const rows[AXES] = {"Row0", "Row1", "Row2"};

static void read_column(struct value vector, size_t column, struct transform *transform)
{
    for (size_t row = 0; row < AXES; row++)
        transform->rows[row][column] = value_real(vector, components[row]);
}

struct transform transform_of_value(struct value value)
{
    struct transform transform = identity_transform;
    if (value_is(value, "Mat44")) {
        for (size_t i = 0; i <= AXES; i++)
            read_column(value_field(value, columns[i]), i, &transform);
    } else if (value_is(value, "WorldTransform")) {
        for (size_t i = 0; i < AXES; i++)
            read_column(value_field(value_field(value, "Orientation"), columns[i]), i, &transform);
        read_column(value_field(value, "Position"), AXES, &transform);
    } else if (value_is(value, "Mat34")) {
        for (size_t i = 0; i < AXES; i++) {
            for (size_t j = 0; j <= AXES; j++)
                transform.rows[i][j] = value_real(value_field(value, rows[i]), components[j]);
        }
    }
    return transform;
}
