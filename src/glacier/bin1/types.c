#include "glacier/bin1/types.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "glacier/bin1/bin1.h"

const struct record_type bin1_string_type = {BIN1_STRING, BIN1_STRING_SIZE};
const struct record_type bin1_byte_array_type = {BIN1_BYTE_ARRAY, BIN1_ARRAY_SIZE};
const struct record_type bin1_span_type = {BIN1_SPAN, 16};
const struct record_type bin1_resource_type = {BIN1_RESOURCE, BIN1_RESOURCE_ID_SIZE};
const struct record_type bin1_resource_pointer_type = {BIN1_RESOURCE_POINTER, 8};
const struct record_type bin1_type_field_type = {BIN1_TYPE_NAME, 8};
const struct record_type bin1_variant_type = {BIN1_VARIANT, BIN1_VARIANT_SIZE};

/* clang-format off */

static const struct record_type vector2 = LINE_OBJECT(8,
    {"x", 0, &record_f32}, {"y", 4, &record_f32});

static const struct record_type vector3 = LINE_OBJECT(12,
    {"x", 0, &record_f32}, {"y", 4, &record_f32}, {"z", 8, &record_f32});

const struct record_type bin1_vector4_type = LINE_OBJECT(16,
    {"x", 0, &record_f32}, {"y", 4, &record_f32}, {"z", 8, &record_f32}, {"w", 12, &record_f32});

const struct record_type bin1_colour_type = LINE_OBJECT(12,
    {"r", 0, &record_f32}, {"g", 4, &record_f32}, {"b", 8, &record_f32});

const struct record_type bin1_colour_with_alpha_type = LINE_OBJECT(16,
    {"r", 0, &record_f32}, {"g", 4, &record_f32}, {"b", 8, &record_f32}, {"a", 12, &record_f32});

const struct record_type bin1_matrix_type = OBJECT(48,
    {"XAxis", 0, &vector3},
    {"YAxis", 12, &vector3},
    {"ZAxis", 24, &vector3},
    {"Trans", 36, &vector3});

const struct record_type bin1_guid_type = LINE_OBJECT(16,
    {"_a", 0, &record_u32}, {"_b", 4, &record_u16}, {"_c", 6, &record_u16}, {"_d", 8, &record_u8},
    {"_e", 9, &record_u8}, {"_f", 10, &record_u8}, {"_g", 11, &record_u8}, {"_h", 12, &record_u8},
    {"_i", 13, &record_u8}, {"_j", 14, &record_u8}, {"_k", 15, &record_u8});

static const struct record_type curve_key = LINE_TUPLE(32,
    {NULL, 0, &record_f32}, {NULL, 4, &record_f32}, {NULL, 8, &record_f32},
    {NULL, 12, &record_f32}, {NULL, 16, &record_f32}, {NULL, 20, &record_f32},
    {NULL, 24, &record_f32}, {NULL, 28, &record_f32});

static const struct record_type curve = OBJECT(24, {"data", 0, &curve_key, ARRAY});

static const struct record_type game_time = LINE_OBJECT(8, {"m_nTicks", 0, &record_i64});

const struct record_type bin1_runtime_id_type = LINE_OBJECT(8,
    {"m_IDHigh", 0, &record_u32}, {"m_IDLow", 4, &record_u32});

const struct record_type bin1_entity_link_type = LINE_OBJECT(32,
    {"entityID", 0, &record_u64},
    {"externalSceneIndex", 8, &record_i32},
    {"entityIndex", 12, &record_i32},
    {"exposedEntity", 16, &bin1_string_type});

/* clang-format on */

static const struct {
    const char *name;
    const struct record_type *type;
} named_types[] = {
    {"bool", &record_bool},
    {"int8", &record_i8},
    {"int16", &record_i16},
    {"int32", &record_i32},
    {"int64", &record_i64},
    {"uint8", &record_u8},
    {"uint16", &record_u16},
    {"uint32", &record_u32},
    {"uint64", &record_u64},
    {"float32", &record_f32},
    {"float64", &record_f64},
    {"ZString", &bin1_string_type},
    {"ZVariant", &bin1_variant_type},
    {"ZRuntimeResourceID", &bin1_runtime_id_type},
    {"SEntityTemplateReference", &bin1_entity_link_type},
    {"SVector2", &vector2},
    {"SVector3", &vector3},
    {"SVector4", &bin1_vector4_type},
    {"SColorRGB", &bin1_colour_type},
    {"SColorRGBA", &bin1_colour_with_alpha_type},
    {"SMatrix43", &bin1_matrix_type},
    {"ZGuid", &bin1_guid_type},
    {"ZRepositoryID", &record_guid},
    {"ZCurve", &curve},
    {"ZGameTime", &game_time},
};

const struct record_type *bin1_find_type(struct bytes name)
{
    for (size_t i = 0; i < COUNT_OF(named_types); i++) {
        if (bytes_equal(name, bytes_of_string(named_types[i].name)))
            return named_types[i].type;
    }
    return NULL;
}

unsigned bin1_strip_arrays(struct bytes *name)
{
    static const char start[] = "TArray<";
    unsigned depth = 0;
    for (; bytes_start_with(*name, start) && name->data[name->size - 1] == '>' &&
           depth < MAX_VALUE_DEPTH;
         depth++)
        *name = bytes_of(name->data + strlen(start), name->size - strlen(start) - 1);
    return depth;
}

unsigned bin1_field_size(const struct record_field *field)
{
    return field->array_depth > 0 ? BIN1_ARRAY_SIZE : field->type->size;
}
