/*
 * The views of a TEMP and of a TBLU. A TEMP's .entity.json joins the two in the form of
 * QuickEntity 3.1, and a TBLU's has only what that file holds. For diff a TEMP's leaves that out,
 * so that each file tells its own changes, also when the other is not compared.
 */
#include <inttypes.h>
#include <stdio.h>

#include "format/document_errors.h"
#include "format/formats.h"
#include "glacier/bin1/root.h"
#include "glacier/entities/blueprint.h"
#include "glacier/entities/factory.h"
#include "glacier/packages/related_resource.h"
#include "glacier/packages/resource_search.h"
#include "glacier/resource_json.h"

/* The TBLU of a TEMP. Starts zeroed, and must not move once it is open. */
struct linked_blueprint {
    struct blueprint blueprint;
    struct related_resource resource;
};

struct entity {
    struct document *document;
    struct part *factory; /* NULL to leave its keys out */
    struct blueprint *blueprint;
    bool shows_blueprint; /* and not only the ids and names */
};

static bool require_references(const struct references *references, struct error *error)
{
    if (references->is_known)
        return true;
    format_error(error, NO_OFFSET, "its references are not known");
    return error_remedy(error, "put its .meta or .meta.json beside it");
}

static bool read_references(struct document *document, struct references *references)
{
    document->parsed = references;
    return resource_read_references(document->subject, references, document->error) &&
           require_references(references, document->error);
}

/* Errors go to `linked`. */
static bool open_blueprint_of(struct part *factory, struct linked_blueprint *linked)
{
    const struct document *temp = factory->document;
    struct related_document *file = &linked->resource.file;
    uint32_t index = part_u32(factory, BLUEPRINT_INDEX);
    if (!related_resource_open(&linked->resource, temp, index, "TBLU"))
        return false;
    factory->is_used[index] = true;
    file->document.json = temp->json;
    file->document.out = temp->out;
    file->subject.status = temp->subject->status;
    return blueprint_open(&linked->blueprint, &file->document);
}

static void close_linked(struct linked_blueprint *linked)
{
    blueprint_close(&linked->blueprint);
    related_resource_close(&linked->resource);
}

static void blame_blueprint(const struct linked_blueprint *linked, struct error *error)
{
    if (linked->resource.id != 0)
        error_prefix(error, "its TBLU, %016" PRIX64 ": ", linked->resource.id);
    else
        error_prefix(error, "its TBLU: ");
}

static void pass_on_error(const struct linked_blueprint *linked, struct error *error)
{
    if (linked->resource.file.error.code == 0 || error->code != 0)
        return;
    error_copy(error, &linked->resource.file.error);
    blame_blueprint(linked, error);
}

static bool entity_ok(const struct entity *entity)
{
    return document_ok(entity->document) && document_ok(entity->blueprint->part.document);
}

static struct part *main_part(const struct entity *entity)
{
    return entity->factory ? entity->factory : &entity->blueprint->part;
}

static void write_sub_entity(const struct entity *entity, size_t number)
{
    struct json *json = entity->document->json;
    json_begin_object(json);
    json_key(json, "parent");
    part_write_link(main_part(entity), part_entity(main_part(entity), number));
    blueprint_put_name(entity->blueprint, number);
    if (entity->factory)
        factory_put_resource(entity->factory, number);
    if (entity->shows_blueprint)
        blueprint_put_resource(entity->blueprint, number);
    if (entity->factory)
        factory_put_properties(entity->factory, number);
    if (entity->shows_blueprint)
        blueprint_put_connections(entity->blueprint, number);
    json_end_object(json);
}

static void put_entity(const struct entity *entity)
{
    struct json *json = entity->document->json;
    struct blueprint *blueprint = entity->blueprint;
    if (entity->shows_blueprint)
        blueprint_find_connections(blueprint);
    part_put_root_entity(entity->shows_blueprint ? &blueprint->part : entity->factory);
    json_put_object(json, "entities");
    for (size_t i = 0; i < blueprint->part.entities.count && entity_ok(entity); i++) {
        json_key_text(json, key_set_at(&blueprint->ids, i));
        write_sub_entity(entity, i);
    }
    if (!entity_ok(entity))
        return;
    json_end_object(json);

    if (entity->factory)
        factory_put_overrides(entity->factory);
    if (entity->shows_blueprint)
        blueprint_put_overrides(blueprint);
    part_put_scenes_and_kind(main_part(entity));
    json_key(json, "quickEntityVersion");
    json_verbatim(json, bytes_of_string("3.1"));
    if (entity->factory)
        part_put_unused_references(entity->factory, "extraFactoryDependencies");
    if (entity->shows_blueprint)
        part_put_unused_references(&blueprint->part, "extraBlueprintDependencies");
    json_put_array(json, "comments");
    json_end_array(json);
    type_choice_put_lack(&main_part(entity)->writer.choice, json);
    if (blueprint->fault.code != 0)
        document_put_error(entity->document, &blueprint->fault);
}

static void write_blueprint(struct document *document)
{
    SCOPED(references_free) struct references references = {0};
    SCOPED(blueprint_close) struct blueprint blueprint = {0};
    if (!read_references(document, &references) || !blueprint_open(&blueprint, document))
        return;
    json_begin_object(document->json);
    put_entity(&(struct entity){document, NULL, &blueprint, .shows_blueprint = true});
    json_end_object(document->json);
}

static bool check_match(const struct part *factory, const struct part *blueprint,
                        struct error *error)
{
    if (factory->entities.count != blueprint->entities.count)
        return format_error(error, NO_OFFSET, "it has %zu sub-entities, and the TEMP has %zu",
                            blueprint->entities.count, factory->entities.count);
    if (part_root_index(factory) != part_root_index(blueprint))
        return format_error(error, NO_OFFSET, "its root is sub-entity %d, and the TEMP's is %d",
                            (int32_t)part_root_index(blueprint), (int32_t)part_root_index(factory));
    return true;
}

/* This is no fault, since a mod may move a sub-entity in the TEMP alone. */
static void put_mismatch(const struct part *factory, const struct part *blueprint)
{
    size_t count = 0;
    for (size_t i = 0; i < factory->entities.count; i++)
        count += part_parent_index(factory, i) != part_parent_index(blueprint, i);
    if (count == 0)
        return;
    char text[ERROR_PART_SIZE];
    snprintf(text, sizeof text,
             "its TBLU gives other parents to %zu of %zu sub-entities; if that is of another "
             "version, ids and names may be wrong",
             count, factory->entities.count);
    json_put_string(factory->document->json, ENTITY_MISMATCH_KEY, text);
}

/* Each part tells the other what it knows. */
static bool join(struct part *factory, struct linked_blueprint *linked)
{
    struct part *other = &linked->blueprint.part;
    if (!check_match(factory, other, other->document->error))
        return error_remedy(other->document->error,
                            "put the TBLU that was made with the TEMP beside it");
    game_set games = factory->layout.games & other->layout.games;
    if (games != 0)
        factory->writer.evidence.games = other->writer.evidence.games = games;
    factory->ids = other->ids;
    factory->document->allowance = other->document->allowance += factory->document->allowance;
    if (!require_references(&linked->resource.references, &linked->blueprint.fault))
        blame_blueprint(linked, &linked->blueprint.fault);
    return true;
}

static void write_joined(struct document *document)
{
    struct json *json = document->json;
    SCOPED(references_free) struct references references = {0};
    SCOPED(part_close) struct part factory = {0};
    SCOPED(close_linked) struct linked_blueprint linked = {0};
    uint64_t id;
    if (read_references(document, &references) && part_open(&factory, document, &factory_format) &&
        open_blueprint_of(&factory, &linked) && join(&factory, &linked)) {
        json_begin_object(json);
        if (resource_name_parse(bytes_of_string(document->subject->name), &id) && !json->for_diff) {
            json_key(json, "tempHash");
            resource_id_write_json(json, id);
        }
        json_key(json, "tbluHash");
        resource_id_write_json(json, linked.resource.id);
        put_mismatch(&factory, &linked.blueprint.part);
        if (json->for_diff)
            error_clear(&linked.blueprint.fault);
        put_entity(&(struct entity){document, &factory, &linked.blueprint, !json->for_diff});
        json_end_object(json);
    }
    pass_on_error(&linked, document->error);
}

/* For diff, one that cannot be written is a string with the cause, and no fault. */
static void write_entity(struct document *document)
{
    struct json_mark start = json_mark(document->json);
    (document->subject->view->variant == BIN1_TEMP ? write_joined : write_blueprint)(document);
    document->parsed = NULL;
    if (document->json->for_diff && is_format_error(document->error)) {
        char cause[ERROR_TEXT_SIZE];
        json_rewind(document->json, &start);
        json_string(document->json, error_describe(document->error, cause));
        error_clear(document->error);
    }
}

/* Only its TBLU tells a TEMP of the first game from one of the second. */
static game_set games_of_blueprint(const struct document *temp)
{
    struct error ignored = {0};
    struct document document = *temp;
    document.error = &ignored;
    SCOPED(references_free) struct references references = {0};
    SCOPED(part_close) struct part factory = {0};
    SCOPED(close_linked) struct linked_blueprint linked = {0};
    bool is_open = read_references(&document, &references) &&
                   part_open(&factory, &document, &factory_format) &&
                   open_blueprint_of(&factory, &linked);
    return is_open ? linked.blueprint.part.layout.games : FROM_HITMAN;
}

static void write_plain_factory(struct document *document)
{
    SCOPED(bin1_writer_close) struct bin1_writer writer;
    if (!bin1_writer_open(&writer, document))
        return;
    writer.evidence.ask = games_of_blueprint;
    bin1_write_root(&writer, BIN1_TEMP);
}

const struct reader glacier_temp_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".temp"),
    .accepts_name = resource_name_is_valid,
    .views = VIEWS({".json", LIST_JSON, .write = write_plain_factory},
                   {ENTITY_SUFFIX, LIST_RESOLVED, BIN1_TEMP, .write = write_entity}),
    .is_fully_decoded = true,
};

const struct reader glacier_tblu_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".tblu"),
    .views = VIEWS({".json", LIST_JSON, BIN1_TBLU, .write = bin1_write},
                   {ENTITY_SUFFIX, LIST_NEVER, BIN1_TBLU, .write = write_entity}),
    .is_fully_decoded = true,
};
