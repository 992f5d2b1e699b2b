#include "glacier/entities/factory.h"

#include "glacier/bin1/layouts.h"
#include "glacier/entities/groups.h"
#include "glacier/names/key_names.h"

enum {
    OVERRIDES = 40, /* in the root */
    OVERRIDE_SIZE = 56,
    LINK_NUMBERS_SIZE = 16,

    PROPERTIES = 40, /* in a sub-entity */
    POST_INIT_PROPERTIES = 64,
    PLATFORM_PROPERTIES = 88,

    PROPERTY_SIZE = 24,
    PROPERTY_VALUE = 8,
    PLATFORM_PROPERTY_SIZE = 32,
    PLATFORM = 24,
    PLATFORM_POST_INIT = 28,
};

const struct part_format factory_format = {
    .root_index = 8,
    .entities = 16,
    .scenes = 64,
    .layouts = {{FROM_HITMAN_3, 88, 112, PROPERTIES},
                {FROM_HITMAN_1 | FROM_HITMAN_2, 88, 88, PROPERTIES}},
};

static void put_property(struct part *factory, struct key_set *keys, uint64_t at, bool is_post_init)
{
    struct json *json = factory->document->json;
    uint32_t id = part_u32(factory, at);
    key_set_write_name_or_number(keys, json, key_name_find(factory->document->subject->context, id),
                                 id);
    json_begin_line_object(json);
    part_put_variant(factory, at + PROPERTY_VALUE);
    if (is_post_init)
        json_put_bool(json, "postInit", true);
    json_end_object(json);
}

static void put_common_properties(struct part *factory, uint64_t entity)
{
    const struct bin1_array lists[] = {
        part_array(factory, entity + PROPERTIES, PROPERTY_SIZE),
        part_array(factory, entity + POST_INIT_PROPERTIES, PROPERTY_SIZE),
    };
    if (lists[0].count + lists[1].count == 0)
        return;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(factory->document->json, "properties");
    for (size_t i = 0; i < 2; i++) {
        for (uint64_t at = lists[i].start; at < lists[i].end && document_ok(factory->document);
             at += PROPERTY_SIZE)
            put_property(factory, &keys, at, i == 1);
    }
    json_end_object(factory->document->json);
}

static void put_platform_properties(struct part *factory, uint64_t entity)
{
    struct json *json = factory->document->json;
    struct bin1_array list =
        part_array(factory, entity + PLATFORM_PROPERTIES, PLATFORM_PROPERTY_SIZE);
    if (list.count == 0)
        return;
    SCOPED(groups_free) struct groups groups = {0};
    for (uint64_t at = list.start; at < list.end; at += list.item_size)
        groups_add(&groups, (struct grouped){{part_u32(factory, at + PLATFORM)}, at});
    groups_sort(&groups);

    SCOPED(key_set_free) struct key_set platforms = {0};
    json_put_object(json, "platformSpecificProperties");
    for (size_t i = 0; i < groups.count && document_ok(factory->document);) {
        SCOPED(key_set_free) struct key_set keys = {0};
        uint32_t platform = groups.all[i].keys[0];
        key_set_write_name_or_number(
            &platforms, json, bin1_enum_name(&factory->writer, PLATFORM_ENUM, platform), platform);
        json_begin_object(json);
        for (size_t end = groups_run_end(&groups, i, 1); i < end; i++) {
            uint64_t at = groups.all[i].at;
            put_property(factory, &keys, at,
                         factory->writer.file.data.data[at + PLATFORM_POST_INIT] != 0);
        }
        json_end_object(json);
    }
    json_end_object(json);
}

void factory_put_resource(struct part *factory, size_t number)
{
    uint32_t index = part_u32(factory, part_entity(factory, number) + RESOURCE_INDEX);
    json_key(factory->document->json, "factory");
    part_write_resource(factory, index);
    part_put_flag(factory, "factoryFlag", index);
}

void factory_put_properties(struct part *factory, size_t number)
{
    put_common_properties(factory, part_entity(factory, number));
    if (factory->layout.entity_size > PLATFORM_PROPERTIES)
        put_platform_properties(factory, part_entity(factory, number));
}

void factory_put_overrides(struct part *factory)
{
    struct json *json = factory->document->json;
    struct bin1_array list = part_array(factory, OVERRIDES, OVERRIDE_SIZE);
    SCOPED(groups_free) struct groups owners = {0};
    for (uint64_t at = list.start; at < list.end && document_ok(factory->document);
         at += list.item_size) {
        struct bytes numbers = bytes_of(factory->writer.file.data.data + at, LINK_NUMBERS_SIZE);
        uint32_t owner = groups_key(&owners, numbers);
        uint32_t exposed_name = groups_key(&owners, part_string(factory, at + LINK_NUMBERS_SIZE));
        groups_add(&owners, (struct grouped){{owner, exposed_name}, at});
    }
    groups_sort(&owners);

    json_put_array(json, "propertyOverrides");
    for (size_t i = 0; i < owners.count && document_ok(factory->document);) {
        SCOPED(key_set_free) struct key_set keys = {0};
        json_begin_object(json);
        json_put_line_array(json, "entities");
        part_write_link(factory, owners.all[i].at);
        json_end_array(json);
        json_put_object(json, "properties");
        for (size_t end = groups_run_end(&owners, i, 2); i < end; i++)
            put_property(factory, &keys, owners.all[i].at + LINK_SIZE, false);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
}
