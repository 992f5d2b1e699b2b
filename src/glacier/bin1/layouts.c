#include "glacier/bin1/layouts.h"

#include <ctype.h>

#include "base/bounds.h"
#include "base/memory.h"

enum {
    ARRAY = 1,
};

static const struct bin1_type boolean = {BIN1_BOOL, 1};
static const struct bin1_type int8 = {BIN1_SIGNED, 1};
static const struct bin1_type int16 = {BIN1_SIGNED, 2};
static const struct bin1_type int32 = {BIN1_SIGNED, 4};
static const struct bin1_type int64 = {BIN1_SIGNED, 8};
static const struct bin1_type uint8 = {BIN1_UNSIGNED, 1};
static const struct bin1_type uint16 = {BIN1_UNSIGNED, 2};
static const struct bin1_type uint32 = {BIN1_UNSIGNED, 4};
static const struct bin1_type uint64 = {BIN1_UNSIGNED, 8};
static const struct bin1_type float32 = {BIN1_FLOAT, 4};
static const struct bin1_type float64 = {BIN1_FLOAT, 8};
static const struct bin1_type string = {BIN1_STRING, 16};
static const struct bin1_type byte_array = {BIN1_BYTE_ARRAY, 24};
static const struct bin1_type span = {BIN1_SPAN, 16};
static const struct bin1_type uuid = {BIN1_UUID, 16};
static const struct bin1_type resource = {BIN1_RESOURCE, 8};
static const struct bin1_type property_id = {BIN1_PROPERTY_ID, 4};
static const struct bin1_type type_field = {BIN1_TYPE_NAME, 8};
static const struct bin1_type variant = {BIN1_VARIANT, 16};

/* Values of properties */

static const struct bin1_field vector2_fields[] = {{"x", 0, &float32}, {"y", 4, &float32}, {0}};
static const struct bin1_type vector2 = {BIN1_SHORT_STRUCTURE, 8, vector2_fields};

static const struct bin1_field vector3_fields[] = {
    {"x", 0, &float32}, {"y", 4, &float32}, {"z", 8, &float32}, {0}};
static const struct bin1_type vector3 = {BIN1_SHORT_STRUCTURE, 12, vector3_fields};

static const struct bin1_field vector4_fields[] = {
    {"x", 0, &float32}, {"y", 4, &float32}, {"z", 8, &float32}, {"w", 12, &float32}, {0}};
static const struct bin1_type vector4 = {BIN1_SHORT_STRUCTURE, 16, vector4_fields};

static const struct bin1_field colour_fields[] = {
    {"r", 0, &float32}, {"g", 4, &float32}, {"b", 8, &float32}, {0}};
static const struct bin1_type colour = {BIN1_SHORT_STRUCTURE, 12, colour_fields};

static const struct bin1_field colour_with_alpha_fields[] = {
    {"r", 0, &float32}, {"g", 4, &float32}, {"b", 8, &float32}, {"a", 12, &float32}, {0}};
static const struct bin1_type colour_with_alpha = {BIN1_SHORT_STRUCTURE, 16,
                                                   colour_with_alpha_fields};

static const struct bin1_field matrix_fields[] = {
    {"XAxis", 0, &vector3},
    {"YAxis", 12, &vector3},
    {"ZAxis", 24, &vector3},
    {"Trans", 36, &vector3},
    {0},
};
static const struct bin1_type matrix = {BIN1_STRUCTURE, 48, matrix_fields};

static const struct bin1_field guid_fields[] = {
    {"_a", 0, &uint32}, {"_b", 4, &uint16}, {"_c", 6, &uint16}, {"_d", 8, &uint8},
    {"_e", 9, &uint8},  {"_f", 10, &uint8}, {"_g", 11, &uint8}, {"_h", 12, &uint8},
    {"_i", 13, &uint8}, {"_j", 14, &uint8}, {"_k", 15, &uint8}, {0}};
static const struct bin1_type guid = {BIN1_SHORT_STRUCTURE, 16, guid_fields};

static const struct bin1_field curve_key_fields[] = {
    {NULL, 0, &float32},  {NULL, 4, &float32},  {NULL, 8, &float32},
    {NULL, 12, &float32}, {NULL, 16, &float32}, {NULL, 20, &float32},
    {NULL, 24, &float32}, {NULL, 28, &float32}, {0}};
static const struct bin1_type curve_key = {BIN1_SHORT_TUPLE, 32, curve_key_fields};

static const struct bin1_field curve_fields[] = {{"data", 0, &curve_key, ARRAY}, {0}};
static const struct bin1_type curve = {BIN1_STRUCTURE, 24, curve_fields};

static const struct bin1_field game_time_fields[] = {{"m_nTicks", 0, &int64}, {0}};
static const struct bin1_type game_time = {BIN1_SHORT_STRUCTURE, 8, game_time_fields};

static const struct bin1_field runtime_id_fields[] = {
    {"m_IDHigh", 0, &uint32}, {"m_IDLow", 4, &uint32}, {0}};
static const struct bin1_type runtime_id = {BIN1_SHORT_STRUCTURE, 8, runtime_id_fields};

static const struct bin1_field entity_link_fields[] = {{"entityID", 0, &uint64},
                                                       {"externalSceneIndex", 8, &int32},
                                                       {"entityIndex", 12, &int32},
                                                       {"exposedEntity", 16, &string},
                                                       {0}};
static const struct bin1_type entity_link = {BIN1_SHORT_STRUCTURE, 32, entity_link_fields};

/* TEMP */

static const struct bin1_field property_fields[] = {
    {"nPropertyID", 0, &property_id}, {"value", 8, &variant}, {0}};
static const struct bin1_type property = {BIN1_STRUCTURE, 24, property_fields};

static const struct bin1_field property_override_fields[] = {
    {"propertyOwner", 0, &entity_link}, {"propertyValue", 32, &property}, {0}};
static const struct bin1_type property_override = {BIN1_STRUCTURE, 56, property_override_fields};

static const struct bin1_field platform_value_fields[] = {
    {"propertyValue", 0, &property}, {"platform", 24, &int32}, {"postInit", 28, &boolean}, {0}};
static const struct bin1_type platform_value = {BIN1_STRUCTURE, 32, platform_value_fields};

static const struct bin1_field factory_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &int32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY},
    {"platformSpecificPropertyValues", 88, &platform_value, ARRAY},
    {0},
};
static const struct bin1_type factory_entity = {BIN1_STRUCTURE, 112, factory_entity_fields};

static const struct bin1_field older_factory_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &int32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY},
    {0},
};
static const struct bin1_type older_factory_entity = {BIN1_STRUCTURE, 88,
                                                      older_factory_entity_fields};

static const struct bin1_field factory_fields[] = {
    {"subType", 0, &int32},
    {"blueprintIndexInResourceHeader", 4, &int32},
    {"rootEntityIndex", 8, &int32},
    {"subEntities", 16, &factory_entity, ARRAY},
    {"propertyOverrides", 40, &property_override, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 64, &int32, ARRAY},
    {0},
};
static const struct bin1_type factory = {BIN1_STRUCTURE, 88, factory_fields};

/* HITMAN 1 calls the list entityTemplates, but its files cannot be told from HITMAN 2's. */
static const struct bin1_field older_factory_fields[] = {
    {"subType", 0, &int32},
    {"blueprintIndexInResourceHeader", 4, &int32},
    {"rootEntityIndex", 8, &int32},
    {"subEntities", 16, &older_factory_entity, ARRAY},
    {"propertyOverrides", 40, &property_override, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 64, &int32, ARRAY},
    {0},
};
static const struct bin1_type older_factory = {BIN1_STRUCTURE, 88, older_factory_fields};

const struct bin1_type *const bin1_factory_roots[] = {&factory, &older_factory, NULL};

/* TBLU */

static const struct bin1_field alias_fields[] = {
    {"sAliasName", 0, &string}, {"entityID", 16, &int32}, {"sPropertyName", 24, &string}, {0}};
static const struct bin1_type alias = {BIN1_STRUCTURE, 40, alias_fields};

static const struct bin1_field exposed_entity_fields[] = {
    {"sName", 0, &string}, {"bIsArray", 16, &boolean}, {"aTargets", 24, &entity_link, ARRAY}, {0}};
static const struct bin1_type exposed_entity = {BIN1_STRUCTURE, 48, exposed_entity_fields};

static const struct bin1_field first_exposed_entity_fields[] = {
    {NULL, 0, &string}, {NULL, 16, &entity_link}, {0}};
static const struct bin1_type first_exposed_entity = {BIN1_TUPLE, 48, first_exposed_entity_fields};

static const struct bin1_field interface_fields[] = {{NULL, 0, &string}, {NULL, 16, &int32}, {0}};
static const struct bin1_type interface = {BIN1_SHORT_TUPLE, 24, interface_fields};

static const struct bin1_field subset_members_fields[] = {{"entities", 0, &int32, ARRAY}, {0}};
static const struct bin1_type subset_members = {BIN1_STRUCTURE, 24, subset_members_fields};

static const struct bin1_field subset_fields[] = {
    {NULL, 0, &string}, {NULL, 16, &subset_members}, {0}};
static const struct bin1_type subset = {BIN1_TUPLE, 40, subset_fields};

static const struct bin1_field pin_fields[] = {
    {"fromID", 0, &int32},
    {"toID", 4, &int32},
    {"fromPinName", 8, &string},
    {"toPinName", 24, &string},
    {"constantPinValue", 40, &variant},
    {0},
};
static const struct bin1_type pin = {BIN1_STRUCTURE, 56, pin_fields};

static const struct bin1_field first_pin_fields[] = {
    {"fromID", 0, &int32},
    {"toID", 4, &int32},
    {"fromPinName", 8, &string},
    {"toPinName", 24, &string},
    {0},
};
static const struct bin1_type first_pin = {BIN1_STRUCTURE, 40, first_pin_fields};

static const struct bin1_field outer_pin_fields[] = {
    {"fromEntity", 0, &entity_link},    {"toEntity", 32, &entity_link},
    {"fromPinName", 64, &string},       {"toPinName", 80, &string},
    {"constantPinValue", 96, &variant}, {0},
};
static const struct bin1_type outer_pin = {BIN1_STRUCTURE, 112, outer_pin_fields};

static const struct bin1_field blueprint_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &int32},
    {"entityId", 40, &uint64},
    {"editorOnly", 48, &boolean},
    {"entityName", 56, &string},
    {"propertyAliases", 72, &alias, ARRAY},
    {"exposedEntities", 96, &exposed_entity, ARRAY},
    {"exposedInterfaces", 120, &interface, ARRAY},
    {"entitySubsets", 144, &subset, ARRAY},
    {0},
};
static const struct bin1_type blueprint_entity = {BIN1_STRUCTURE, 168, blueprint_entity_fields};

static const struct bin1_field first_blueprint_entity_fields[] = {
    {"logicalParent", 0, &entity_link},
    {"entityTypeResourceIndex", 32, &int32},
    {"entityId", 40, &uint64},
    {"entityName", 48, &string},
    {"propertyAliases", 64, &alias, ARRAY},
    {"exposedEntities", 88, &first_exposed_entity, ARRAY},
    {"exposedInterfaces", 112, &interface, ARRAY},
    {"entitySubsets", 136, &subset, ARRAY},
    {0},
};
static const struct bin1_type first_blueprint_entity = {BIN1_STRUCTURE, 160,
                                                        first_blueprint_entity_fields};

static const struct bin1_field blueprint_fields[] = {
    {"subType", 0, &int32},
    {"rootEntityIndex", 4, &int32},
    {"subEntities", 8, &blueprint_entity, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 32, &int32, ARRAY},
    {"pinConnections", 56, &pin, ARRAY},
    {"inputPinForwardings", 80, &pin, ARRAY},
    {"outputPinForwardings", 104, &pin, ARRAY},
    {"overrideDeletes", 128, &entity_link, ARRAY},
    {"pinConnectionOverrides", 152, &outer_pin, ARRAY},
    {"pinConnectionOverrideDeletes", 176, &outer_pin, ARRAY},
    {0},
};
static const struct bin1_type blueprint = {BIN1_STRUCTURE, 200, blueprint_fields};

static const struct bin1_field first_blueprint_fields[] = {
    {"subType", 0, &int32},
    {"rootEntityIndex", 4, &int32},
    {"entityTemplates", 8, &first_blueprint_entity, ARRAY},
    {"externalSceneTypeIndicesInResourceHeader", 32, &int32, ARRAY},
    {"pinConnections", 56, &first_pin, ARRAY},
    {"inputPinForwardings", 80, &first_pin, ARRAY},
    {"outputPinForwardings", 104, &first_pin, ARRAY},
    {"overrideDeletes", 128, &entity_link, ARRAY},
    {0},
};
static const struct bin1_type first_blueprint = {BIN1_STRUCTURE, 152, first_blueprint_fields};

const struct bin1_type *const bin1_blueprint_roots[] = {&blueprint, &first_blueprint, NULL};

/* CPPT and CBLU */

static const struct bin1_field class_factory_fields[] = {
    {"blueprintIndexInResourceHeader", 0, &int32}, {"propertyValues", 8, &property, ARRAY}, {0}};
static const struct bin1_type class_factory = {BIN1_STRUCTURE, 32, class_factory_fields};

const struct bin1_type *const bin1_class_factory_roots[] = {&class_factory, NULL};

static const struct bin1_field class_subset_fields[] = {
    {"name", 0, &string}, {"flags", 16, &uint32}, {0}};
static const struct bin1_type class_subset = {BIN1_STRUCTURE, 24, class_subset_fields};

static const struct bin1_field class_blueprint_fields[] = {{"typeName", 0, &type_field},
                                                           {"flags", 8, &uint32},
                                                           {"subsets", 16, &class_subset, ARRAY},
                                                           {0}};
static const struct bin1_type class_blueprint = {BIN1_STRUCTURE, 40, class_blueprint_fields};

static const struct bin1_field first_class_blueprint_fields[] = {
    {"typeName", 0, &type_field}, {"subsets", 8, &class_subset, ARRAY}, {0}};
static const struct bin1_type first_class_blueprint = {BIN1_STRUCTURE, 32,
                                                       first_class_blueprint_fields};

const struct bin1_type *const bin1_class_blueprint_roots[] = {&class_blueprint,
                                                              &first_class_blueprint, NULL};

/* GFXF and UICB */

static const struct bin1_field movie_fields[] = {{"m_pSwfData", 0, &span},
                                                 {"m_pAdditionalFileNames", 16, &string, ARRAY},
                                                 {"m_pAdditionalFileData", 40, &byte_array, ARRAY},
                                                 {0}};
static const struct bin1_type movie = {BIN1_STRUCTURE, 64, movie_fields};

const struct bin1_type *const bin1_movie_roots[] = {&movie, NULL};

static const struct bin1_field attribute_fields[] = {
    {"m_eKind", 0, &uint32}, {"m_eType", 4, &uint32}, {"m_sName", 8, &string}, {0}};
static const struct bin1_type attribute = {BIN1_STRUCTURE, 24, attribute_fields};

static const struct bin1_field control_fields[] = {
    {"m_aAttributes", 0, &attribute, ARRAY}, {"m_aSpecialMethods", 24, &boolean, ARRAY}, {0}};
static const struct bin1_type control = {BIN1_STRUCTURE, 48, control_fields};

const struct bin1_type *const bin1_control_roots[] = {&control, NULL};

/* GIDX and VIDB */

static const struct bin1_field resource_group_fields[] = {
    {"m_sName", 0, &string}, {"m_aResourceIndices", 16, &uint32, ARRAY}, {0}};
static const struct bin1_type resource_group = {BIN1_STRUCTURE, 40, resource_group_fields};

static const struct bin1_field resource_index_fields[] = {{"m_aItems", 0, &resource_group, ARRAY},
                                                          {0}};
static const struct bin1_type resource_index = {BIN1_STRUCTURE, 24, resource_index_fields};

const struct bin1_type *const bin1_resource_index_roots[] = {&resource_index, NULL};

static const struct bin1_field video_fields[] = {
    {"name", 0, &string}, {"video", 16, &resource}, {0}};
static const struct bin1_type video = {BIN1_STRUCTURE, 24, video_fields};

static const struct bin1_field video_database_fields[] = {{"videos", 0, &video, ARRAY}, {0}};
static const struct bin1_type video_database = {BIN1_STRUCTURE, 24, video_database_fields};

const struct bin1_type *const bin1_video_database_roots[] = {&video_database, NULL};

/* DSWB, WSWB, WSGB, ENUM and ECPB */

static const struct bin1_field switch_group_fields[] = {
    {"name", 0, &string}, {"values", 16, &string, ARRAY}, {0}};
static const struct bin1_type switch_group = {BIN1_STRUCTURE, 40, switch_group_fields};

const struct bin1_type *const bin1_switch_group_roots[] = {&switch_group, NULL};

static const struct bin1_field enumeration_fields[] = {{"name", 0, &string},
                                                       {"itemNames", 16, &string, ARRAY},
                                                       {"itemValues", 40, &uint32, ARRAY},
                                                       {0}};
static const struct bin1_type enumeration = {BIN1_STRUCTURE, 64, enumeration_fields};

const struct bin1_type *const bin1_enumeration_roots[] = {&enumeration, NULL};

static const struct bin1_field extra_property_fields[] = {
    {"name", 0, &string}, {"kind", 16, &int32}, {"flag", 20, &boolean}, {"data", 24, &uint64}, {0},
};
static const struct bin1_type extra_property = {BIN1_STRUCTURE, 32, extra_property_fields};

static const struct bin1_field extra_properties_fields[] = {
    {"properties", 0, &extra_property, ARRAY}, {0}};
static const struct bin1_type extra_properties = {BIN1_STRUCTURE, 24, extra_properties_fields};

const struct bin1_type *const bin1_extra_property_roots[] = {&extra_properties, NULL};

/* Types by name */

static const struct {
    const char *name;
    const struct bin1_type *type;
} named_types[] = {
    {"bool", &boolean},
    {"int8", &int8},
    {"int16", &int16},
    {"int32", &int32},
    {"int64", &int64},
    {"uint8", &uint8},
    {"uint16", &uint16},
    {"uint32", &uint32},
    {"uint64", &uint64},
    {"float32", &float32},
    {"float64", &float64},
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
    {"ZRepositoryID", &uuid},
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

struct bin1_field bin1_variant_content(struct bytes type_name)
{
    static const char array_start[] = "TArray<";
    struct bin1_field content = {0};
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
        content.type = &int32;
    return content;
}
