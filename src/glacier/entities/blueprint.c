#include "glacier/entities/blueprint.h"

/* Offsets and sizes, as in the later games. */
enum {
    PIN_LISTS = 56, /* in the root: events, inputs and outputs */
    OVERRIDE_DELETES = 128,
    PIN_OVERRIDES = 152,
    PIN_OVERRIDE_DELETES = 176,

    ENTITY_ID = 40, /* in a sub-entity */
    EDITOR_ONLY = 48,
    NAME = 56,
    ALIASES = 72,
    EXPOSED_ENTITIES = 96,
    EXPOSED_INTERFACES = 120,
    SUBSETS = 144,
    ENTITY_SIZE = 168,

    PIN_TARGET = 4,
    PIN_NAMES = 8,
    PIN_SIZE = 56,
    FIRST_GAME_PIN_SIZE = 40,
    OVERRIDE_TARGET = 32,
    OVERRIDE_NAMES = 64,
    OVERRIDE_SIZE = 112,
    NAMES_SIZE = 2 * BIN1_STRING_SIZE, /* the constant follows them */

    ALIAS_ENTITY = 16,
    ALIAS_PROPERTY = 24,
    ALIAS_SIZE = 40,
    EXPOSED_TARGETS = 24,
    EXPOSED_SIZE = 48,
    INTERFACE_SIZE = 24,
    SUBSET_SIZE = 40,
};

enum section {
    EVENTS,
    INPUTS,
    OUTPUTS,
    SECTION_ALIASES,
    SECTION_SUBSETS,
};

/* Of a connection's keys. */
enum {
    BY_ENTITY,
    BY_SECTION,
    BY_KEY,
    BY_INNER_KEY,
};

static const struct part_format format = {
    .root_index = 4,
    .entities = 8,
    .scenes = 32,
    .layouts = {{FROM_HITMAN_2 | FROM_HITMAN_3, 200, ENTITY_SIZE, 64},
                {FROM_HITMAN_1, 152, 160, 56}},
};

static bool is_of_first_game(const struct blueprint *blueprint)
{
    return blueprint->part.layout.games == FROM_HITMAN_1;
}

/* For a field from NAME on. The first game lacks the one before. */
static uint64_t field_of(const struct blueprint *blueprint, size_t number, unsigned offset)
{
    return part_entity(&blueprint->part, number + 1) - (ENTITY_SIZE - offset);
}

bool blueprint_open(struct blueprint *blueprint, struct document *document)
{
    struct part *part = &blueprint->part;
    if (!part_open(part, document, &format))
        return false;
    part->ids = &blueprint->ids;
    part->keeps_plain_form = true;
    for (size_t i = 0; i < part->entities.count; i++) {
        char digits[ENTITY_ID_DIGITS];
        uint64_t id = bin1_u64(&part->writer.file, part_entity(part, i) + ENTITY_ID);
        key_set_claim(&blueprint->ids, entity_id_text(id, digits));
    }
    return true;
}

void blueprint_close(struct blueprint *blueprint)
{
    groups_free(&blueprint->connections);
    key_set_free(&blueprint->ids);
    part_close(&blueprint->part);
}

void blueprint_put_name(struct blueprint *blueprint, size_t number)
{
    struct part *part = &blueprint->part;
    json_put_text(part->document->json, "name",
                  part_string(part, field_of(blueprint, number, NAME)));
}

void blueprint_put_resource(struct blueprint *blueprint, size_t number)
{
    struct part *part = &blueprint->part;
    uint64_t entity = part_entity(part, number);
    json_key(part->document->json, "blueprint");
    part_write_resource(part, part_u32(part, entity + RESOURCE_INDEX));
    if (!is_of_first_game(blueprint) && part->writer.file.data.data[entity + EDITOR_ONLY] != 0)
        json_put_bool(part->document->json, "editorOnly", true);
}

static uint32_t key_at(struct blueprint *blueprint, uint64_t string)
{
    return groups_key(&blueprint->connections, part_string(&blueprint->part, string));
}

static void add_connection(struct blueprint *blueprint, struct grouped connection)
{
    if (connection.keys[BY_ENTITY] < blueprint->part.entities.count)
        groups_add(&blueprint->connections, connection);
    else
        format_error(&blueprint->fault, NO_OFFSET,
                     "a pin or a subset of the TBLU names sub-entity %d, which it lacks; the "
                     "TBLU's .json has it",
                     (int32_t)connection.keys[BY_ENTITY]);
}

static void add_pin(struct blueprint *blueprint, struct grouped pin)
{
    uint64_t names = pin.at + (pin.is_override ? OVERRIDE_NAMES : PIN_NAMES);
    pin.keys[BY_KEY] = key_at(blueprint, names);
    pin.keys[BY_INNER_KEY] = key_at(blueprint, names + BIN1_STRING_SIZE);
    add_connection(blueprint, pin);
}

static struct bin1_array pin_overrides(struct blueprint *blueprint, uint64_t list)
{
    return is_of_first_game(blueprint) ? (struct bin1_array){0}
                                       : part_array(&blueprint->part, list, OVERRIDE_SIZE);
}

static void find_pins(struct blueprint *blueprint)
{
    struct part *part = &blueprint->part;
    for (uint32_t section = EVENTS; section <= OUTPUTS; section++) {
        struct bin1_array pins =
            part_array(part, PIN_LISTS + section * BIN1_ARRAY_SIZE,
                       is_of_first_game(blueprint) ? FIRST_GAME_PIN_SIZE : PIN_SIZE);
        for (uint64_t at = pins.start; at < pins.end && document_ok(part->document);
             at += pins.item_size)
            add_pin(blueprint, (struct grouped){{part_u32(part, at), section}, at});
    }
    struct bin1_array overrides = pin_overrides(blueprint, PIN_OVERRIDES);
    for (uint64_t at = overrides.start; at < overrides.end && document_ok(part->document);
         at += OVERRIDE_SIZE) {
        uint32_t source;
        if (part_find_linked(part, at, &source))
            add_pin(blueprint, (struct grouped){{source, EVENTS}, at, .is_override = true});
    }
}

/* A subset is shown in its members, and `at` is the number of its owner. */
static void find_aliases_and_subsets(struct blueprint *blueprint, uint32_t number)
{
    struct part *part = &blueprint->part;
    struct bin1_array aliases = part_array(part, field_of(blueprint, number, ALIASES), ALIAS_SIZE);
    for (uint64_t at = aliases.start; at < aliases.end; at += ALIAS_SIZE) {
        uint32_t key = key_at(blueprint, at + ALIAS_PROPERTY);
        add_connection(blueprint, (struct grouped){{number, SECTION_ALIASES, key}, at});
    }
    struct bin1_array subsets = part_array(part, field_of(blueprint, number, SUBSETS), SUBSET_SIZE);
    for (uint64_t subset = subsets.start; subset < subsets.end; subset += SUBSET_SIZE) {
        uint32_t key = key_at(blueprint, subset);
        struct bin1_array members = part_array(part, subset + BIN1_STRING_SIZE, sizeof(uint32_t));
        part->document->work += members.count * sizeof(struct grouped); /* they may be shared */
        for (uint64_t at = members.start; at < members.end; at += members.item_size)
            add_connection(blueprint,
                           (struct grouped){{part_u32(part, at), SECTION_SUBSETS, key}, number});
    }
}

void blueprint_find_connections(struct blueprint *blueprint)
{
    struct part *part = &blueprint->part;
    find_pins(blueprint);
    for (uint32_t i = 0; i < part->entities.count && document_ok(part->document); i++)
        find_aliases_and_subsets(blueprint, i);
    groups_sort(&blueprint->connections);
}

static void put_constant(struct part *part, uint64_t at)
{
    json_put_line_object(part->document->json, "value");
    part_put_variant(part, at);
    json_end_object(part->document->json);
}

static void write_pin_target(struct blueprint *blueprint, const struct grouped *pin)
{
    struct part *part = &blueprint->part;
    struct json *json = part->document->json;
    uint64_t constant = pin->at + (pin->is_override ? OVERRIDE_NAMES : PIN_NAMES) + NAMES_SIZE;
    bool has_constant =
        !is_of_first_game(blueprint) && !bin1_variant_is_void(&part->writer, constant);
    if (has_constant) {
        json_begin_line_object(json);
        json_key(json, "ref");
    }
    if (pin->is_override)
        part_write_link(part, pin->at + OVERRIDE_TARGET);
    else
        part_write_id(part, part_u32(part, pin->at + PIN_TARGET));
    if (has_constant) {
        put_constant(part, constant);
        json_end_object(json);
    }
}

/* The game's field names are the wrong way round: sAliasName is the original. */
static void write_alias(struct part *part, uint64_t alias)
{
    struct json *json = part->document->json;
    json_begin_line_object(json);
    json_put_text(json, "originalProperty", part_string(part, alias));
    json_key(json, "originalEntity");
    part_write_id(part, part_u32(part, alias + ALIAS_ENTITY));
    json_end_object(json);
}

static void write_connections(struct blueprint *blueprint, size_t first, size_t end)
{
    struct part *part = &blueprint->part;
    json_begin_array(part->document->json);
    for (size_t i = first; i < end && document_ok(part->document); i++) {
        const struct grouped *connection = &blueprint->connections.all[i];
        if (connection->keys[BY_SECTION] == SECTION_SUBSETS)
            part_write_id(part, (uint32_t)connection->at);
        else if (connection->keys[BY_SECTION] == SECTION_ALIASES)
            write_alias(part, connection->at);
        else
            write_pin_target(blueprint, connection);
    }
    json_end_array(part->document->json);
}

/* Writes connections that share their keys above `level`, as an object by that key. */
static void write_by_key(struct blueprint *blueprint, size_t first, size_t end, size_t level)
{
    const struct groups *groups = &blueprint->connections;
    struct document *document = blueprint->part.document;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_begin_object(document->json);
    for (size_t next; first < end && document_ok(document); first = next) {
        const struct grouped *connection = &groups->all[first];
        next = groups_run_end(groups, first, level + 1);
        key_set_write(&keys, document->json, groups_name(groups, connection->keys[level]));
        if (level == BY_KEY && connection->keys[BY_SECTION] <= OUTPUTS)
            write_by_key(blueprint, first, next, BY_INNER_KEY);
        else
            write_connections(blueprint, first, next);
    }
    json_end_object(document->json);
}

static void put_links(struct part *part, const char *key, struct bin1_array links)
{
    json_put_array(part->document->json, key);
    for (uint64_t at = links.start; at < links.end && document_ok(part->document); at += LINK_SIZE)
        part_write_link(part, at);
    json_end_array(part->document->json);
}

/* In the first game it is one link, right after its name. */
static void write_exposed_entity(struct blueprint *blueprint, uint64_t at)
{
    struct part *part = &blueprint->part;
    uint64_t after_name = at + BIN1_STRING_SIZE;
    bool is_single = is_of_first_game(blueprint);
    json_begin_line_object(part->document->json);
    json_put_bool(part->document->json, "isArray",
                  !is_single && part->writer.file.data.data[after_name] != 0);
    put_links(part, "refersTo",
              is_single ? (struct bin1_array){after_name, after_name + LINK_SIZE}
                        : part_array(part, at + EXPOSED_TARGETS, LINK_SIZE));
    json_end_object(part->document->json);
}

static void write_interface(struct blueprint *blueprint, uint64_t at)
{
    part_write_id(&blueprint->part, part_u32(&blueprint->part, at + BIN1_STRING_SIZE));
}

/* For items that start with their names. */
static void put_named(struct blueprint *blueprint, const char *key, struct bin1_array items,
                      void (*write)(struct blueprint *blueprint, uint64_t at))
{
    struct document *document = blueprint->part.document;
    if (items.count == 0)
        return;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, key);
    for (uint64_t at = items.start; at < items.end && document_ok(document);
         at += items.item_size) {
        key_set_write(&keys, document->json, part_string(&blueprint->part, at));
        write(blueprint, at);
    }
    json_end_object(document->json);
}

void blueprint_put_connections(struct blueprint *blueprint, size_t number)
{
    static const char *const sections[] = {"events", "inputCopying", "outputCopying",
                                           "propertyAliases", "subsets"};
    const struct groups *groups = &blueprint->connections;
    struct part *part = &blueprint->part;
    for (size_t first; (first = blueprint->next_connection) < groups->count &&
                       groups->all[first].keys[BY_ENTITY] == number;) {
        blueprint->next_connection = groups_run_end(groups, first, BY_SECTION + 1);
        json_key(part->document->json, sections[groups->all[first].keys[BY_SECTION]]);
        write_by_key(blueprint, first, blueprint->next_connection, BY_KEY);
    }
    put_named(blueprint, "exposedEntities",
              part_array(part, field_of(blueprint, number, EXPOSED_ENTITIES), EXPOSED_SIZE),
              write_exposed_entity);
    put_named(blueprint, "exposedInterfaces",
              part_array(part, field_of(blueprint, number, EXPOSED_INTERFACES), INTERFACE_SIZE),
              write_interface);
}

static void write_pin_override(struct part *part, uint64_t at)
{
    struct json *json = part->document->json;
    uint64_t names = at + OVERRIDE_NAMES;
    json_begin_object(json);
    json_key(json, "fromEntity");
    part_write_link(part, at);
    json_put_text(json, "fromPin", part_string(part, names));
    json_key(json, "toEntity");
    part_write_link(part, at + OVERRIDE_TARGET);
    json_put_text(json, "toPin", part_string(part, names + BIN1_STRING_SIZE));
    if (!bin1_variant_is_void(&part->writer, names + NAMES_SIZE))
        put_constant(part, names + NAMES_SIZE);
    json_end_object(json);
}

/* An override that starts at one of the sub-entities is among its events instead. */
static void put_pin_overrides(struct blueprint *blueprint, const char *key, uint64_t list)
{
    struct part *part = &blueprint->part;
    struct bin1_array overrides = pin_overrides(blueprint, list);
    json_put_array(part->document->json, key);
    for (uint64_t at = overrides.start; at < overrides.end && document_ok(part->document);
         at += OVERRIDE_SIZE) {
        uint32_t source;
        if (list != PIN_OVERRIDES || !part_find_linked(part, at, &source))
            write_pin_override(part, at);
    }
    json_end_array(part->document->json);
}

void blueprint_put_overrides(struct blueprint *blueprint)
{
    struct part *part = &blueprint->part;
    put_links(part, "overrideDeletes", part_array(part, OVERRIDE_DELETES, LINK_SIZE));
    put_pin_overrides(blueprint, "pinConnectionOverrides", PIN_OVERRIDES);
    put_pin_overrides(blueprint, "pinConnectionOverrideDeletes", PIN_OVERRIDE_DELETES);
}
