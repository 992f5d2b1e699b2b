#include "glacier/bin1/layouts.h"

#include <ctype.h>

#include "base/bounds.h"
#include "base/memory.h"

enum {
    ARRAY = 1,
};

static const struct record_type string = {BIN1_STRING, 16};
static const struct record_type byte_array = {BIN1_BYTE_ARRAY, 24};
static const struct record_type span = {BIN1_SPAN, 16};
static const struct record_type resource = {BIN1_RESOURCE, 8};
static const struct record_type property_id = {BIN1_PROPERTY_ID, 4};
static const struct record_type type_field = {BIN1_TYPE_NAME, 8};
static const struct record_type variant = {BIN1_VARIANT, 16};

/* Values of properties */

static const struct record_field vector2_fields[] = {
    {"x", 0, &record_f32}, {"y", 4, &record_f32}, {0}};
static const struct record_type vector2 = {RECORD_LINE_OBJECT, 8, vector2_fields};

static const struct record_field vector3_fields[] = {
    {"x", 0, &record_f32}, {"y", 4, &record_f32}, {"z", 8, &record_f32}, {0}};
static const struct record_type vector3 = {RECORD_LINE_OBJECT, 12, vector3_fields};

static const struct record_field vector4_fields[] = {{"x", 0, &record_f32},
                                                     {"y", 4, &record_f32},
                                                     {"z", 8, &record_f32},
                                                     {"w", 12, &record_f32},
                                                     {0}};
static const struct record_type vector4 = {RECORD_LINE_OBJECT, 16, vector4_fields};

static const struct record_field colour_fields[] = {
    {"r", 0, &record_f32}, {"g", 4, &record_f32}, {"b", 8, &record_f32}, {0}};
static const struct record_type colour = {RECORD_LINE_OBJECT, 12, colour_fields};

static const struct record_field colour_with_alpha_fields[] = {{"r", 0, &record_f32},
                                                               {"g", 4, &record_f32},
                                                               {"b", 8, &record_f32},
                                                               {"a", 12, &record_f32},
                                                               {0}};
static const struct record_type colour_with_alpha = {RECORD_LINE_OBJECT, 16,
                                                     colour_with_alpha_fields};

static const struct record_field matrix_fields[] = {
    {"XAxis", 0, &vector3},
    {"YAxis", 12, &vector3},
    {"ZAxis", 24, &vector3},
    {"Trans", 36, &vector3},
    {0},
};
static const struct record_type matrix = {RECORD_OBJECT, 48, matrix_fields};

static const struct record_field guid_fields[] = {
    {"_a", 0, &record_u32}, {"_b", 4, &record_u16}, {"_c", 6, &record_u16}, {"_d", 8, &record_u8},
    {"_e", 9, &record_u8},  {"_f", 10, &record_u8}, {"_g", 11, &record_u8}, {"_h", 12, &record_u8},
    {"_i", 13, &record_u8}, {"_j", 14, &record_u8}, {"_k", 15, &record_u8}, {0}};
static const struct record_type guid = {RECORD_LINE_OBJECT, 16, guid_fields};

static const struct record_field curve_key_fields[] = {
    {NULL, 0, &record_f32},  {NULL, 4, &record_f32},  {NULL, 8, &record_f32},
    {NULL, 12, &record_f32}, {NULL, 16, &record_f32}, {NULL, 20, &record_f32},
    {NULL, 24, &record_f32}, {NULL, 28, &record_f32}, {0}};
static const struct record_type curve_key = {RECORD_LINE_TUPLE, 32, curve_key_fields};

static const struct record_field curve_fields[] = {{"data", 0, &curve_key, ARRAY}, {0}};
static const struct record_type curve = {RECORD_OBJECT, 24, curve_fields};

static const struct record_field game_time_fields[] = {{"m_nTicks", 0, &record_i64}, {0}};
static const struct record_type game_time = {RECORD_LINE_OBJECT, 8, game_time_fields};

static const struct record_field runtime_id_fields[] = {
    {"m_IDHigh", 0, &record_u32}, {"m_IDLow", 4, &record_u32}, {0}};
static const struct record_type runtime_id = {RECORD_LINE_OBJECT, 8, runtime_id_fields};

static const struct record_field entity_link_fields[] = {{"entityID", 0, &record_u64},
                                                         {"externalSceneIndex", 8, &record_i32},
                                                         {"entityIndex", 12, &record_i32},
                                                         {"exposedEntity", 16, &string},
                                                         {0}};
static const struct record_type entity_link = {RECORD_LINE_OBJECT, 32, entity_link_fields};

/* TEMP */

static const struct record_field property_fields[] = {
    {"nPropertyID", 0, &property_id}, {"value", 8, &variant}, {0}};
static const struct record_type property = {RECORD_OBJECT, 24, property_fields};

static const struct record_field property_override_fields[] = {
    {"propertyOwner", 0, &entity_link}, {"propertyValue", 32, &property}, {0}};
static const struct record_type property_override = {RECORD_OBJECT, 56, property_override_fields};

static const struct record_field platform_value_fields[] = {{"propertyValue", 0, &property},
                                                            {"platform", 24, &record_i32},
                                                            {"postInit", 28, &record_bool},
                                                            {0}};
static const struct record_type platform_value = {RECORD_OBJECT, 32, platform_value_fields};

static const struct record_field factory_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY},
    {"platformSpecificPropertyValues", 88, &platform_value, ARRAY},
    {0},
};
static const struct record_type factory_entity = {RECORD_OBJECT, 112, factory_entity_fields};

static const struct record_field older_factory_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY},
    {0},
};
static const struct record_type older_factory_entity = {RECORD_OBJECT, 88,
                                                        older_factory_entity_fields};

static const struct record_field factory_fields[] = {
    {"subType", 0, &record_i32},
    {"blueprintIndexInResourceHeader", 4, &record_i32},
    {"rootEntityIndex", 8, &record_i32},
    {"subEntities", 16, &factory_entity, ARRAY},
    {"propertyOverrides", 40, &property_override, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 64, &record_i32, ARRAY},
    {0},
};
static const struct record_type factory = {RECORD_OBJECT, 88, factory_fields};

/* HITMAN 1 calls the list entityTemplates, but its files cannot be told from HITMAN 2's. */
static const struct record_field older_factory_fields[] = {
    {"subType", 0, &record_i32},
    {"blueprintIndexInResourceHeader", 4, &record_i32},
    {"rootEntityIndex", 8, &record_i32},
    {"subEntities", 16, &older_factory_entity, ARRAY},
    {"propertyOverrides", 40, &property_override, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 64, &record_i32, ARRAY},
    {0},
};
static const struct record_type older_factory = {RECORD_OBJECT, 88, older_factory_fields};

const struct record_type *const bin1_factory_roots[] = {&factory, &older_factory, NULL};

/* TBLU */

static const struct record_field alias_fields[] = {
    {"sAliasName", 0, &string}, {"entityID", 16, &record_i32}, {"sPropertyName", 24, &string}, {0}};
static const struct record_type alias = {RECORD_OBJECT, 40, alias_fields};

static const struct record_field exposed_entity_fields[] = {{"sName", 0, &string},
                                                            {"bIsArray", 16, &record_bool},
                                                            {"aTargets", 24, &entity_link, ARRAY},
                                                            {0}};
static const struct record_type exposed_entity = {RECORD_OBJECT, 48, exposed_entity_fields};

static const struct record_field first_exposed_entity_fields[] = {
    {NULL, 0, &string}, {NULL, 16, &entity_link}, {0}};
static const struct record_type first_exposed_entity = {RECORD_TUPLE, 48,
                                                        first_exposed_entity_fields};

static const struct record_field interface_fields[] = {
    {NULL, 0, &string}, {NULL, 16, &record_i32}, {0}};
static const struct record_type interface = {RECORD_LINE_TUPLE, 24, interface_fields};

static const struct record_field subset_members_fields[] = {{"entities", 0, &record_i32, ARRAY},
                                                            {0}};
static const struct record_type subset_members = {RECORD_OBJECT, 24, subset_members_fields};

static const struct record_field subset_fields[] = {
    {NULL, 0, &string}, {NULL, 16, &subset_members}, {0}};
static const struct record_type subset = {RECORD_TUPLE, 40, subset_fields};

static const struct record_field pin_fields[] = {
    {"fromID", 0, &record_i32}, {"toID", 4, &record_i32},           {"fromPinName", 8, &string},
    {"toPinName", 24, &string}, {"constantPinValue", 40, &variant}, {0},
};
static const struct record_type pin = {RECORD_OBJECT, 56, pin_fields};

static const struct record_field first_pin_fields[] = {
    {"fromID", 0, &record_i32},
    {"toID", 4, &record_i32},
    {"fromPinName", 8, &string},
    {"toPinName", 24, &string},
    {0},
};
static const struct record_type first_pin = {RECORD_OBJECT, 40, first_pin_fields};

static const struct record_field outer_pin_fields[] = {
    {"fromEntity", 0, &entity_link},    {"toEntity", 32, &entity_link},
    {"fromPinName", 64, &string},       {"toPinName", 80, &string},
    {"constantPinValue", 96, &variant}, {0},
};
static const struct record_type outer_pin = {RECORD_OBJECT, 112, outer_pin_fields};

static const struct record_field blueprint_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"entityId", 40, &record_u64},
    {"editorOnly", 48, &record_bool},
    {"entityName", 56, &string},
    {"propertyAliases", 72, &alias, ARRAY},
    {"exposedEntities", 96, &exposed_entity, ARRAY},
    {"exposedInterfaces", 120, &interface, ARRAY},
    {"entitySubsets", 144, &subset, ARRAY},
    {0},
};
static const struct record_type blueprint_entity = {RECORD_OBJECT, 168, blueprint_entity_fields};

static const struct record_field first_blueprint_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"entityId", 40, &record_u64},
    {"entityName", 48, &string},
    {"propertyAliases", 64, &alias, ARRAY},
    {"exposedEntities", 88, &first_exposed_entity, ARRAY},
    {"exposedInterfaces", 112, &interface, ARRAY},
    {"entitySubsets", 136, &subset, ARRAY},
    {0},
};
static const struct record_type first_blueprint_entity = {RECORD_OBJECT, 160,
                                                          first_blueprint_entity_fields};

static const struct record_field blueprint_fields[] = {
    {"subType", 0, &record_i32},
    {"rootEntityIndex", 4, &record_i32},
    {"subEntities", 8, &blueprint_entity, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 32, &record_i32, ARRAY},
    {"pinConnections", 56, &pin, ARRAY},
    {"inputPinForwardings", 80, &pin, ARRAY},
    {"outputPinForwardings", 104, &pin, ARRAY},
    {"overrideDeletes", 128, &entity_link, ARRAY},
    {"pinConnectionOverrides", 152, &outer_pin, ARRAY},
    {"pinConnectionOverrideDeletes", 176, &outer_pin, ARRAY},
    {0},
};
static const struct record_type blueprint = {RECORD_OBJECT, 200, blueprint_fields};

static const struct record_field first_blueprint_fields[] = {
    {"subType", 0, &record_i32},
    {"rootEntityIndex", 4, &record_i32},
    {"entityTemplates", 8, &first_blueprint_entity, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 32, &record_i32, ARRAY},
    {"pinConnections", 56, &first_pin, ARRAY},
    {"inputPinForwardings", 80, &first_pin, ARRAY},
    {"outputPinForwardings", 104, &first_pin, ARRAY},
    {"overrideDeletes", 128, &entity_link, ARRAY},
    {0},
};
static const struct record_type first_blueprint = {RECORD_OBJECT, 152, first_blueprint_fields};

const struct record_type *const bin1_blueprint_roots[] = {&blueprint, &first_blueprint, NULL};

/* CPPT and CBLU */

static const struct record_field class_factory_fields[] = {
    {"blueprintIndexInResourceHeader", 0, &record_i32},
    {"propertyValues", 8, &property, ARRAY},
    {0}};
static const struct record_type class_factory = {RECORD_OBJECT, 32, class_factory_fields};

const struct record_type *const bin1_class_factory_roots[] = {&class_factory, NULL};

static const struct record_field class_subset_fields[] = {
    {"name", 0, &string}, {"flags", 16, &record_u32}, {0}};
static const struct record_type class_subset = {RECORD_OBJECT, 24, class_subset_fields};

static const struct record_field class_blueprint_fields[] = {{"typeName", 0, &type_field},
                                                             {"flags", 8, &record_u32},
                                                             {"subsets", 16, &class_subset, ARRAY},
                                                             {0}};
static const struct record_type class_blueprint = {RECORD_OBJECT, 40, class_blueprint_fields};

static const struct record_field first_class_blueprint_fields[] = {
    {"typeName", 0, &type_field}, {"subsets", 8, &class_subset, ARRAY}, {0}};
static const struct record_type first_class_blueprint = {RECORD_OBJECT, 32,
                                                         first_class_blueprint_fields};

const struct record_type *const bin1_class_blueprint_roots[] = {&class_blueprint,
                                                                &first_class_blueprint, NULL};

/* GFXF and UICB */

static const struct record_field movie_fields[] = {
    {"m_pSwfData", 0, &span},
    {"m_pAdditionalFileNames", 16, &string, ARRAY},
    {"m_pAdditionalFileData", 40, &byte_array, ARRAY},
    {0}};
static const struct record_type movie = {RECORD_OBJECT, 64, movie_fields};

const struct record_type *const bin1_movie_roots[] = {&movie, NULL};

static const struct record_field attribute_fields[] = {
    {"m_eKind", 0, &record_u32}, {"m_eType", 4, &record_u32}, {"m_sName", 8, &string}, {0}};
static const struct record_type attribute = {RECORD_OBJECT, 24, attribute_fields};

static const struct record_field control_fields[] = {
    {"m_aAttributes", 0, &attribute, ARRAY}, {"m_aSpecialMethods", 24, &record_bool, ARRAY}, {0}};
static const struct record_type control = {RECORD_OBJECT, 48, control_fields};

const struct record_type *const bin1_control_roots[] = {&control, NULL};

/* GIDX and VIDB */

static const struct record_field resource_group_fields[] = {
    {"m_sName", 0, &string}, {"m_aResourceIndices", 16, &record_u32, ARRAY}, {0}};
static const struct record_type resource_group = {RECORD_OBJECT, 40, resource_group_fields};

static const struct record_field resource_index_fields[] = {{"m_aItems", 0, &resource_group, ARRAY},
                                                            {0}};
static const struct record_type resource_index = {RECORD_OBJECT, 24, resource_index_fields};

const struct record_type *const bin1_resource_index_roots[] = {&resource_index, NULL};

static const struct record_field video_fields[] = {
    {"name", 0, &string}, {"video", 16, &resource}, {0}};
static const struct record_type video = {RECORD_OBJECT, 24, video_fields};

static const struct record_field video_database_fields[] = {{"videos", 0, &video, ARRAY}, {0}};
static const struct record_type video_database = {RECORD_OBJECT, 24, video_database_fields};

const struct record_type *const bin1_video_database_roots[] = {&video_database, NULL};

/* DSWB, WSWB, WSGB, ENUM and ECPB */

static const struct record_field switch_group_fields[] = {
    {"name", 0, &string}, {"values", 16, &string, ARRAY}, {0}};
static const struct record_type switch_group = {RECORD_OBJECT, 40, switch_group_fields};

const struct record_type *const bin1_switch_group_roots[] = {&switch_group, NULL};

static const struct record_field enumeration_fields[] = {{"name", 0, &string},
                                                         {"itemNames", 16, &string, ARRAY},
                                                         {"itemValues", 40, &record_u32, ARRAY},
                                                         {0}};
static const struct record_type enumeration = {RECORD_OBJECT, 64, enumeration_fields};

const struct record_type *const bin1_enumeration_roots[] = {&enumeration, NULL};

static const struct record_field extra_property_fields[] = {
    {"name", 0, &string},
    {"kind", 16, &record_i32},
    {"flag", 20, &record_bool},
    {"data", 24, &record_u64},
    {0},
};
static const struct record_type extra_property = {RECORD_OBJECT, 32, extra_property_fields};

static const struct record_field extra_properties_fields[] = {
    {"properties", 0, &extra_property, ARRAY}, {0}};
static const struct record_type extra_properties = {RECORD_OBJECT, 24, extra_properties_fields};

const struct record_type *const bin1_extra_property_roots[] = {&extra_properties, NULL};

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
