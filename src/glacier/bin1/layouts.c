#include "glacier/bin1/layouts.h"

#include <ctype.h>

#include "base/bounds.h"
#include "base/memory.h"

enum {
    ARRAY = 1,
};

/* clang-format off */

/* Each makes a record type from its size and its fields. */
#define FIELDS(...)            ((const struct record_field[]){__VA_ARGS__, {0}})
#define OBJECT(size, ...)      {RECORD_OBJECT, size, FIELDS(__VA_ARGS__)}
#define LINE_OBJECT(size, ...) {RECORD_LINE_OBJECT, size, FIELDS(__VA_ARGS__)}
#define TUPLE(size, ...)       {RECORD_TUPLE, size, FIELDS(__VA_ARGS__)}
#define LINE_TUPLE(size, ...)  {RECORD_LINE_TUPLE, size, FIELDS(__VA_ARGS__)}

static const struct record_type string = {BIN1_STRING, 16};
static const struct record_type byte_array = {BIN1_BYTE_ARRAY, 24};
static const struct record_type span = {BIN1_SPAN, 16};
static const struct record_type resource = {BIN1_RESOURCE, 8};
static const struct record_type property_id = {BIN1_PROPERTY_ID, 4};
static const struct record_type type_field = {BIN1_TYPE_NAME, 8};
static const struct record_type variant = {BIN1_VARIANT, 16};

/* Values of properties */

static const struct record_type vector2 = LINE_OBJECT(8,
    {"x", 0, &record_f32}, {"y", 4, &record_f32});

static const struct record_type vector3 = LINE_OBJECT(12,
    {"x", 0, &record_f32}, {"y", 4, &record_f32}, {"z", 8, &record_f32});

static const struct record_type vector4 = LINE_OBJECT(16,
    {"x", 0, &record_f32}, {"y", 4, &record_f32}, {"z", 8, &record_f32}, {"w", 12, &record_f32});

static const struct record_type colour = LINE_OBJECT(12,
    {"r", 0, &record_f32}, {"g", 4, &record_f32}, {"b", 8, &record_f32});

static const struct record_type colour_with_alpha = LINE_OBJECT(16,
    {"r", 0, &record_f32}, {"g", 4, &record_f32}, {"b", 8, &record_f32}, {"a", 12, &record_f32});

static const struct record_type matrix = OBJECT(48,
    {"XAxis", 0, &vector3},
    {"YAxis", 12, &vector3},
    {"ZAxis", 24, &vector3},
    {"Trans", 36, &vector3});

static const struct record_type guid = LINE_OBJECT(16,
    {"_a", 0, &record_u32}, {"_b", 4, &record_u16}, {"_c", 6, &record_u16}, {"_d", 8, &record_u8},
    {"_e", 9, &record_u8}, {"_f", 10, &record_u8}, {"_g", 11, &record_u8}, {"_h", 12, &record_u8},
    {"_i", 13, &record_u8}, {"_j", 14, &record_u8}, {"_k", 15, &record_u8});

static const struct record_type curve_key = LINE_TUPLE(32,
    {NULL, 0, &record_f32}, {NULL, 4, &record_f32}, {NULL, 8, &record_f32},
    {NULL, 12, &record_f32}, {NULL, 16, &record_f32}, {NULL, 20, &record_f32},
    {NULL, 24, &record_f32}, {NULL, 28, &record_f32});

static const struct record_type curve = OBJECT(24, {"data", 0, &curve_key, ARRAY});

static const struct record_type game_time = LINE_OBJECT(8, {"m_nTicks", 0, &record_i64});

static const struct record_type runtime_id = LINE_OBJECT(8,
    {"m_IDHigh", 0, &record_u32}, {"m_IDLow", 4, &record_u32});

static const struct record_type entity_link = LINE_OBJECT(32,
    {"entityID", 0, &record_u64},
    {"externalSceneIndex", 8, &record_i32},
    {"entityIndex", 12, &record_i32},
    {"exposedEntity", 16, &string});

/* TEMP */

static const struct record_type property = OBJECT(24,
    {"nPropertyID", 0, &property_id}, {"value", 8, &variant});

static const struct record_type property_override = OBJECT(56,
    {"propertyOwner", 0, &entity_link}, {"propertyValue", 32, &property});

static const struct record_type platform_value = OBJECT(32,
    {"propertyValue", 0, &property}, {"platform", 24, &record_i32}, {"postInit", 28, &record_bool});

static const struct record_type factory_entity = OBJECT(112,
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY},
    {"platformSpecificPropertyValues", 88, &platform_value, ARRAY});

static const struct record_type older_factory_entity = OBJECT(88,
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY});

static const struct record_type factory = OBJECT(88,
    {"subType", 0, &record_i32},
    {"blueprintIndexInResourceHeader", 4, &record_i32},
    {"rootEntityIndex", 8, &record_i32},
    {"subEntities", 16, &factory_entity, ARRAY},
    {"propertyOverrides", 40, &property_override, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 64, &record_i32, ARRAY});

/* HITMAN 1 calls the list entityTemplates, but its files cannot be told from HITMAN 2's. */
static const struct record_type older_factory = OBJECT(88,
    {"subType", 0, &record_i32},
    {"blueprintIndexInResourceHeader", 4, &record_i32},
    {"rootEntityIndex", 8, &record_i32},
    {"subEntities", 16, &older_factory_entity, ARRAY},
    {"propertyOverrides", 40, &property_override, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 64, &record_i32, ARRAY});

/* TBLU */

static const struct record_type alias = OBJECT(40,
    {"sAliasName", 0, &string}, {"entityID", 16, &record_i32}, {"sPropertyName", 24, &string});

static const struct record_type exposed_entity = OBJECT(48,
    {"sName", 0, &string}, {"bIsArray", 16, &record_bool}, {"aTargets", 24, &entity_link, ARRAY});

static const struct record_type first_exposed_entity = TUPLE(48,
    {NULL, 0, &string}, {NULL, 16, &entity_link});

static const struct record_type interface = LINE_TUPLE(24,
    {NULL, 0, &string}, {NULL, 16, &record_i32});

static const struct record_type subset_members = OBJECT(24, {"entities", 0, &record_i32, ARRAY});

static const struct record_type subset = TUPLE(40, {NULL, 0, &string}, {NULL, 16, &subset_members});

static const struct record_type pin = OBJECT(56,
    {"fromID", 0, &record_i32},
    {"toID", 4, &record_i32},
    {"fromPinName", 8, &string},
    {"toPinName", 24, &string},
    {"constantPinValue", 40, &variant});

static const struct record_type first_pin = OBJECT(40,
    {"fromID", 0, &record_i32},
    {"toID", 4, &record_i32},
    {"fromPinName", 8, &string},
    {"toPinName", 24, &string});

static const struct record_type outer_pin = OBJECT(112,
    {"fromEntity", 0, &entity_link},
    {"toEntity", 32, &entity_link},
    {"fromPinName", 64, &string},
    {"toPinName", 80, &string},
    {"constantPinValue", 96, &variant});

static const struct record_type blueprint_entity = OBJECT(168,
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"entityId", 40, &record_u64},
    {"editorOnly", 48, &record_bool},
    {"entityName", 56, &string},
    {"propertyAliases", 72, &alias, ARRAY},
    {"exposedEntities", 96, &exposed_entity, ARRAY},
    {"exposedInterfaces", 120, &interface, ARRAY},
    {"entitySubsets", 144, &subset, ARRAY});

static const struct record_type first_blueprint_entity = OBJECT(160,
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"entityId", 40, &record_u64},
    {"entityName", 48, &string},
    {"propertyAliases", 64, &alias, ARRAY},
    {"exposedEntities", 88, &first_exposed_entity, ARRAY},
    {"exposedInterfaces", 112, &interface, ARRAY},
    {"entitySubsets", 136, &subset, ARRAY});

static const struct record_type blueprint = OBJECT(200,
    {"subType", 0, &record_i32},
    {"rootEntityIndex", 4, &record_i32},
    {"subEntities", 8, &blueprint_entity, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 32, &record_i32, ARRAY},
    {"pinConnections", 56, &pin, ARRAY},
    {"inputPinForwardings", 80, &pin, ARRAY},
    {"outputPinForwardings", 104, &pin, ARRAY},
    {"overrideDeletes", 128, &entity_link, ARRAY},
    {"pinConnectionOverrides", 152, &outer_pin, ARRAY},
    {"pinConnectionOverrideDeletes", 176, &outer_pin, ARRAY});

static const struct record_type first_blueprint = OBJECT(152,
    {"subType", 0, &record_i32},
    {"rootEntityIndex", 4, &record_i32},
    {"entityTemplates", 8, &first_blueprint_entity, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 32, &record_i32, ARRAY},
    {"pinConnections", 56, &first_pin, ARRAY},
    {"inputPinForwardings", 80, &first_pin, ARRAY},
    {"outputPinForwardings", 104, &first_pin, ARRAY},
    {"overrideDeletes", 128, &entity_link, ARRAY});

/* CPPT and CBLU */

static const struct record_type class_factory = OBJECT(32,
    {"blueprintIndexInResourceHeader", 0, &record_i32}, {"propertyValues", 8, &property, ARRAY});

static const struct record_type class_subset = OBJECT(24,
    {"name", 0, &string}, {"flags", 16, &record_u32});

static const struct record_type class_blueprint = OBJECT(40,
    {"typeName", 0, &type_field}, {"flags", 8, &record_u32}, {"subsets", 16, &class_subset, ARRAY});

static const struct record_type first_class_blueprint = OBJECT(32,
    {"typeName", 0, &type_field}, {"subsets", 8, &class_subset, ARRAY});

/* GFXF and UICB */

static const struct record_type movie = OBJECT(64,
    {"m_pSwfData", 0, &span},
    {"m_pAdditionalFileNames", 16, &string, ARRAY},
    {"m_pAdditionalFileData", 40, &byte_array, ARRAY});

static const struct record_type attribute = OBJECT(24,
    {"m_eKind", 0, &record_u32}, {"m_eType", 4, &record_u32}, {"m_sName", 8, &string});

static const struct record_type control = OBJECT(48,
    {"m_aAttributes", 0, &attribute, ARRAY}, {"m_aSpecialMethods", 24, &record_bool, ARRAY});

/* GIDX and VIDB */

static const struct record_type resource_group = OBJECT(40,
    {"m_sName", 0, &string}, {"m_aResourceIndices", 16, &record_u32, ARRAY});

static const struct record_type resource_index = OBJECT(24,
    {"m_aItems", 0, &resource_group, ARRAY});

static const struct record_type video = OBJECT(24, {"name", 0, &string}, {"video", 16, &resource});

static const struct record_type video_database = OBJECT(24, {"videos", 0, &video, ARRAY});

/* DSWB, WSWB, WSGB, ENUM and ECPB */

static const struct record_type switch_group = OBJECT(40,
    {"name", 0, &string}, {"values", 16, &string, ARRAY});

static const struct record_type enumeration = OBJECT(64,
    {"name", 0, &string},
    {"itemNames", 16, &string, ARRAY},
    {"itemValues", 40, &record_u32, ARRAY});

static const struct record_type extra_property = OBJECT(32,
    {"name", 0, &string},
    {"kind", 16, &record_i32},
    {"flag", 20, &record_bool},
    {"data", 24, &record_u64});

static const struct record_type extra_properties = OBJECT(24,
    {"properties", 0, &extra_property, ARRAY});

/* clang-format on */

const struct record_type *const bin1_roots[][MAX_BIN1_VERSIONS + 1] = {
    [BIN1_UNKNOWN_ROOT] = {NULL},
    [BIN1_TEMP] = {&factory, &older_factory},
    [BIN1_TBLU] = {&blueprint, &first_blueprint},
    [BIN1_CPPT] = {&class_factory},
    [BIN1_CBLU] = {&class_blueprint, &first_class_blueprint},
    [BIN1_GFXF] = {&movie},
    [BIN1_UICB] = {&control},
    [BIN1_GIDX] = {&resource_index},
    [BIN1_VIDB] = {&video_database},
    [BIN1_SWITCH_GROUP] = {&switch_group},
    [BIN1_ENUM] = {&enumeration},
    [BIN1_ECPB] = {&extra_properties},
};

/* Types by name */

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
    {"ZString", &string},
    {"ZVariant", &variant},
    {"ZRuntimeResourceID", &runtime_id},
    {"SEntityTemplateReference", &entity_link},
    {"SVector2", &vector2},
    {"SVector3", &vector3},
    {"SVector4", &vector4},
    {"SColorRGB", &colour},
    {"SColorRGBA", &colour_with_alpha},
    {"SMatrix43", &matrix},
    {"ZGuid", &guid},
    {"ZRepositoryID", &record_guid},
    {"ZCurve", &curve},
    {"ZGameTime", &game_time},
};

/* The last dotted part starts with E and a capital, as in ZItemSpawner.EPhysicsMode. */
static bool is_enum(struct bytes name)
{
    const uint8_t *dot = memrchr(name.data, '.', name.size);
    size_t start = dot ? (size_t)(dot - name.data) + 1 : 0;
    return name.size - start >= 2 && name.data[start] == 'E' && isupper(name.data[start + 1]) &&
           !memchr(name.data, '<', name.size);
}

struct record_field bin1_variant_content(struct bytes type_name)
{
    static const char array_start[] = "TArray<";
    struct record_field content = {0};
    while (bytes_start_with(type_name, array_start) && type_name.data[type_name.size - 1] == '>' &&
           content.array_depth < MAX_VALUE_DEPTH) {
        type_name = bytes_of(type_name.data + strlen(array_start),
                             type_name.size - strlen(array_start) - 1);
        content.array_depth++;
    }
    for (size_t i = 0; i < COUNT_OF(named_types) && !content.type; i++) {
        if (bytes_equal(type_name, bytes_of_string(named_types[i].name)))
            content.type = named_types[i].type;
    }
    if (!content.type && is_enum(type_name))
        content.type = &record_i32;
    return content;
}
