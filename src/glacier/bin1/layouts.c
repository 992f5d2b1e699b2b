#include "glacier/bin1/layouts.h"

#include "glacier/bin1/types.h"

static const struct record_type property_id = {BIN1_PROPERTY_ID, 4};
static const struct bin1_enum_name platform_name = {
    {BIN1_ENUM_NAME, 4}, "platformName", PLATFORM_ENUM};
static const struct bin1_enum_name kind_name = {
    {BIN1_ENUM_NAME, 4}, "kindName", "EExtendedPropertyType"};

/* clang-format off */

/* TEMP */

static const struct record_type property = OBJECT(24,
    {"nPropertyID", 0, &property_id}, {"value", 8, &bin1_variant_type});

static const struct record_type property_override = OBJECT(56,
    {"propertyOwner", 0, &bin1_entity_link_type}, {"propertyValue", 32, &property});

static const struct record_type platform_value = OBJECT(32,
    {"propertyValue", 0, &property},
    {"platform", 24, &record_i32},
    {NULL, 24, &platform_name.record},
    {"postInit", 28, &record_bool});

static const struct record_type factory_entity = OBJECT(112,
    {"logicalParent", 0, &bin1_entity_link_type},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"propertyValues", 40, &property, ARRAY},
    {"postInitPropertyValues", 64, &property, ARRAY},
    {"platformSpecificPropertyValues", 88, &platform_value, ARRAY});

static const struct record_type older_factory_entity = OBJECT(88,
    {"logicalParent", 0, &bin1_entity_link_type},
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
    {"sAliasName", 0, &bin1_string_type}, {"entityID", 16, &record_i32}, {"sPropertyName", 24, &bin1_string_type});

static const struct record_type exposed_entity = OBJECT(48,
    {"sName", 0, &bin1_string_type}, {"bIsArray", 16, &record_bool}, {"aTargets", 24, &bin1_entity_link_type, ARRAY});

static const struct record_type first_exposed_entity = TUPLE(48,
    {NULL, 0, &bin1_string_type}, {NULL, 16, &bin1_entity_link_type});

static const struct record_type interface = LINE_TUPLE(24,
    {NULL, 0, &bin1_string_type}, {NULL, 16, &record_i32});

static const struct record_type subset_members = OBJECT(24, {"entities", 0, &record_i32, ARRAY});

static const struct record_type subset = TUPLE(40, {NULL, 0, &bin1_string_type}, {NULL, 16, &subset_members});

static const struct record_type pin = OBJECT(56,
    {"fromID", 0, &record_i32},
    {"toID", 4, &record_i32},
    {"fromPinName", 8, &bin1_string_type},
    {"toPinName", 24, &bin1_string_type},
    {"constantPinValue", 40, &bin1_variant_type});

static const struct record_type first_pin = OBJECT(40,
    {"fromID", 0, &record_i32},
    {"toID", 4, &record_i32},
    {"fromPinName", 8, &bin1_string_type},
    {"toPinName", 24, &bin1_string_type});

static const struct record_type outer_pin = OBJECT(112,
    {"fromEntity", 0, &bin1_entity_link_type},
    {"toEntity", 32, &bin1_entity_link_type},
    {"fromPinName", 64, &bin1_string_type},
    {"toPinName", 80, &bin1_string_type},
    {"constantPinValue", 96, &bin1_variant_type});

static const struct record_type blueprint_entity = OBJECT(168,
    {"logicalParent", 0, &bin1_entity_link_type},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"entityId", 40, &record_u64},
    {"editorOnly", 48, &record_bool},
    {"entityName", 56, &bin1_string_type},
    {"propertyAliases", 72, &alias, ARRAY},
    {"exposedEntities", 96, &exposed_entity, ARRAY},
    {"exposedInterfaces", 120, &interface, ARRAY},
    {"entitySubsets", 144, &subset, ARRAY});

static const struct record_type first_blueprint_entity = OBJECT(160,
    {"logicalParent", 0, &bin1_entity_link_type},
    {"entityTypeResourceIndex", 32, &record_i32},
    {"entityId", 40, &record_u64},
    {"entityName", 48, &bin1_string_type},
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
    {"overrideDeletes", 128, &bin1_entity_link_type, ARRAY},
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
    {"overrideDeletes", 128, &bin1_entity_link_type, ARRAY});

/* CPPT and CBLU */

static const struct record_type class_factory = OBJECT(32,
    {"blueprintIndexInResourceHeader", 0, &record_i32}, {"propertyValues", 8, &property, ARRAY});

static const struct record_type class_subset = OBJECT(24,
    {"name", 0, &bin1_string_type}, {"flags", 16, &record_u32});

static const struct record_type class_blueprint = OBJECT(40,
    {"typeName", 0, &bin1_type_field_type}, {"flags", 8, &record_u32}, {"subsets", 16, &class_subset, ARRAY});

static const struct record_type first_class_blueprint = OBJECT(32,
    {"typeName", 0, &bin1_type_field_type}, {"subsets", 8, &class_subset, ARRAY});

/* GFXF and UICB */

static const struct record_type movie = OBJECT(64,
    {"m_pSwfData", 0, &bin1_span_type},
    {"m_pAdditionalFileNames", 16, &bin1_string_type, ARRAY},
    {"m_pAdditionalFileData", 40, &bin1_byte_array_type, ARRAY});

static const struct record_type attribute = OBJECT(24,
    {"m_eKind", 0, &record_u32}, {"m_eType", 4, &record_u32}, {"m_sName", 8, &bin1_string_type});

static const struct record_type control = OBJECT(48,
    {"m_aAttributes", 0, &attribute, ARRAY}, {"m_aSpecialMethods", 24, &record_bool, ARRAY});

/* GIDX and VIDB */

static const struct record_type resource_group = OBJECT(40,
    {"m_sName", 0, &bin1_string_type}, {"m_aResourceIndices", 16, &record_u32, ARRAY});

static const struct record_type resource_index = OBJECT(24,
    {"m_aItems", 0, &resource_group, ARRAY});

static const struct record_type video = OBJECT(24, {"name", 0, &bin1_string_type}, {"video", 16, &bin1_resource_type});

static const struct record_type video_database = OBJECT(24, {"videos", 0, &video, ARRAY});

/* DSWB, WSWB, WSGB, ENUM and ECPB */

static const struct record_type switch_group = OBJECT(40,
    {"name", 0, &bin1_string_type}, {"values", 16, &bin1_string_type, ARRAY});

static const struct record_type enumeration = OBJECT(64,
    {"name", 0, &bin1_string_type},
    {"itemNames", 16, &bin1_string_type, ARRAY},
    {"itemValues", 40, &record_u32, ARRAY});

static const struct record_type extra_property = OBJECT(32,
    {"name", 0, &bin1_string_type},
    {"kind", 16, &record_i32},
    {NULL, 16, &kind_name.record},
    {"flag", 20, &record_bool},
    {"data", 24, &record_u64});

static const struct record_type extra_properties = OBJECT(24,
    {"properties", 0, &extra_property, ARRAY});

/* AIRG and AIBB */

static const struct record_type waypoint = OBJECT(48,
    {"nNeighbor0", 0, &record_u16}, {"nNeighbor1", 2, &record_u16},
    {"nNeighbor2", 4, &record_u16}, {"nNeighbor3", 6, &record_u16},
    {"nNeighbor4", 8, &record_u16}, {"nNeighbor5", 10, &record_u16},
    {"nNeighbor6", 12, &record_u16}, {"nNeighbor7", 14, &record_u16},
    {"vPos", 16, &bin1_vector4_type},
    {"nVisionDataOffset", 32, &record_u32},
    {"nLayerIndex", 36, &record_i16});

static const struct record_type bit_array = OBJECT(32,
    {"m_aBytes", 0, &bin1_byte_array_type}, {"m_nSize", 24, &record_u32});

static const struct record_type grid_properties = OBJECT(48,
    {"vMin", 0, &bin1_vector4_type},
    {"vMax", 16, &bin1_vector4_type},
    {"nGridWidth", 32, &record_i32},
    {"fGridSpacing", 36, &record_f32},
    {"nVisibilityRange", 40, &record_i32});

static const struct record_type grid = OBJECT(208,
    {"m_WaypointList", 0, &waypoint, ARRAY},
    {"m_LowVisibilityBits", 24, &bit_array},
    {"m_HighVisibilityBits", 56, &bit_array},
    {"m_Properties", 96, &grid_properties},
    {"m_nNodeCount", 144, &record_u32},
    {"m_pVisibilityData", 152, &bin1_byte_array_type},
    {"m_deadEndData", 176, &bit_array});

static const struct record_type tree_reference = LINE_OBJECT(24,
    {"m_bList", 0, &record_bool}, {"m_sName", 8, &bin1_string_type});

static const struct record_type tree_condition = LINE_OBJECT(16, {"m_sName", 0, &bin1_string_type});

static const struct record_type behaviour_tree = OBJECT(48,
    {"m_references", 0, &tree_reference, ARRAY},
    {"m_inputPinConditions", 24, &tree_condition, ARRAY});

/* ATMD, ASVA and BMSK */

static const struct record_type clip_event = OBJECT(32,
    {"m_nEventID", 0, &record_u32},
    {"m_fStartFraction", 4, &record_f32},
    {"m_fDuration", 8, &record_f32},
    {"m_customData", 16, &bin1_variant_type});

static const struct record_type event_track = OBJECT(40,
    {"m_sName", 0, &bin1_string_type}, {"m_events", 16, &clip_event, ARRAY});

static const struct record_type take = OBJECT(48,
    {"m_eventTracks", 0, &event_track, ARRAY},
    {"m_customData", 24, &bin1_variant_type},
    {"m_nSyncTrackIndex", 40, &record_i32});

static const struct record_type set_animation = OBJECT(32,
    {"m_sName", 0, &bin1_string_type},
    {"m_pAnimation", 16, &bin1_resource_pointer_type},
    {"m_pBoneMask", 24, &bin1_resource_pointer_type});

static const struct record_type variation = OBJECT(24, {"animations", 0, &set_animation, ARRAY});

/* In hex, since sources disagree on whether they are floats or integers. */
static const struct record_type bone_mask = OBJECT(24, {"values", 0, &record_hash32, ARRAY});

/* ORES */

static const struct record_type activity = LINE_OBJECT(32,
    {"id", 0, &record_guid}, {"activityId", 16, &bin1_string_type});

static const struct record_type objective = OBJECT(56,
    {"activity", 0, &activity}, {"opportunities", 32, &activity, ARRAY});

static const struct record_type exits = OBJECT(56,
    {"activity", 0, &activity}, {"exits", 32, &bin1_string_type, ARRAY});

static const struct record_type activity_definition = OBJECT(112,
    {"activity", 0, &activity}, {"objectives", 32, &objective, ARRAY}, {"exits", 56, &exits});

static const struct record_type activities = OBJECT(24,
    {"Activities", 0, &activity_definition, ARRAY});

static const struct record_type environment = OBJECT(80,
    {"Name", 0, &bin1_string_type},
    {"ContractsDatastoreRid", 16, &bin1_string_type},
    {"UnlockablesDatastoreRid", 32, &bin1_string_type},
    {"BlobsDatastoreRid", 48, &bin1_string_type},
    {"ActivityDatastoreRid", 64, &bin1_string_type});

static const struct record_type older_environment = OBJECT(64,
    {"Name", 0, &bin1_string_type},
    {"ContractsDatastoreRid", 16, &bin1_string_type},
    {"UnlockablesDatastoreRid", 32, &bin1_string_type},
    {"BlobsDatastoreRid", 48, &bin1_string_type});

static const struct record_type environments = OBJECT(24, {"Environments", 0, &environment, ARRAY});

static const struct record_type older_environments = OBJECT(24,
    {"Environments", 0, &older_environment, ARRAY});

/* clang-format on */

enum {
    FROM_OLDER_GAMES = FROM_HITMAN_1 | FROM_HITMAN_2,
    FROM_LATER_GAMES = FROM_HITMAN_2 | FROM_HITMAN_3,
};

const struct bin1_root bin1_roots[] = {
    [BIN1_UNKNOWN_ROOT] = {.has_outline = true},
    [BIN1_TEMP] = {{{&factory, FROM_HITMAN_3}, {&older_factory, FROM_OLDER_GAMES}}},
    [BIN1_TBLU] = {{{&blueprint, FROM_LATER_GAMES}, {&first_blueprint, FROM_HITMAN_1}}},
    [BIN1_CPPT] = {{{&class_factory, FROM_HITMAN}}},
    [BIN1_CBLU] = {{{&class_blueprint, FROM_LATER_GAMES}, {&first_class_blueprint, FROM_HITMAN_1}}},
    [BIN1_GFXF] = {{{&movie, FROM_HITMAN}}},
    [BIN1_UICB] = {{{&control, FROM_HITMAN}}},
    [BIN1_GIDX] = {{{&resource_index, FROM_HITMAN}}},
    [BIN1_VIDB] = {{{&video_database, FROM_HITMAN}}},
    [BIN1_SWITCH_GROUP] = {{{&switch_group, FROM_HITMAN}}},
    [BIN1_ENUM_TYPE] = {{{&enumeration, FROM_HITMAN}}},
    [BIN1_ECPB] = {{{&extra_properties, FROM_LATER_GAMES}}},
    [BIN1_AIRG] = {{{&grid, FROM_HITMAN}}, .has_outline = true},
    [BIN1_AIBB] = {{{&behaviour_tree, FROM_HITMAN}}},
    [BIN1_ATMD] = {{{&take, FROM_HITMAN}}, .has_outline = true},
    [BIN1_ASVA] = {{{&variation, FROM_HITMAN}}, .has_outline = true},
    [BIN1_BMSK] = {{{&bone_mask, FROM_HITMAN}}},
    [BIN1_CRMD] = {.defined_name = "SCrowdMapData", .has_outline = true},
    [BIN1_ORES] = {{{&activities, FROM_HITMAN_3},
                    {&environments, FROM_HITMAN_3},
                    {&older_environments, FROM_OLDER_GAMES}}},
    [BIN1_OLDER_ORES] = {{{&older_environments, FROM_OLDER_GAMES}}},
};
