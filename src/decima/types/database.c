#include "decima/types/database.h"

#include <cjson/cJSON.h>
#include <malloc.h>

#include "base/bounds.h"
#include "base/key_index.h"
#include "base/memory.h"
#include "decima/types/compile.h"
#include "format/data_json.h"
#include "format/formats.h"
#include "text/text.h"

#define MAX_DATABASE (32 * MIB) /* five times the largest known */

#define STRANDING_TEXTURE_ID 0xa664164d69fd2b38
#define DIRECTORS_CUT_TEXTURE_ID 0x3b7a8f4fbddcd834

const struct type *database_find(const struct database *database, struct bytes name)
{
    uint32_t number = string_set_find(&database->names, name);
    return number == STRING_SET_NONE ? NULL : database->types[number];
}

const struct type *database_find_id(const struct database *database, uint64_t id)
{
    uint32_t number = key_index_find(&database->id_index, KEY_COLUMN(database->ids, id), id);
    return number == NO_ITEM ? NULL : database->ids[number].type;
}

const char *database_enum_name(const struct type *type, uint64_t value)
{
    for (size_t i = 0; i < type->value_count; i++) {
        if ((((uint64_t)type->values[i].value ^ value) & enum_mask(type)) == 0)
            return type->values[i].name;
    }
    return NULL;
}

static bool has_tail(const struct database *database, const char *name)
{
    const struct type *type = database_find(database, bytes_of_string(name));
    return type && type->reads_binary;
}

/* No database says which game it is for, but each has classes that the others lack. */
static enum game recognise_game(const struct database *database)
{
    const struct type *root = database_find(database, bytes_of_string("RTTIRefObject"));
    if (database->has_type_ids)
        return root && root->uuid_field && root->uuid_field->offset == 8 ? GAME_DEATH_STRANDING
                                                                         : GAME_HORIZON;
    if (has_tail(database, "AIDynamicWaypointGrid"))
        return GAME_KILLZONE_3;
    if (!has_tail(database, "NavMeshBuilder"))
        return GAME_UNKNOWN;
    return has_tail(database, "HavokClothResource") ? GAME_UNTIL_DAWN : GAME_SHADOW_FALL;
}

static void free_database(void *value)
{
    SCOPED_FREE struct database *database = value;
    arena_free(&database->arena);
    string_set_free(&database->names);
    hash_index_free(&database->id_index);
    free(database->ids);
    free(database->types);
}

static cJSON *parse(const struct buffer *content, struct error *error)
{
    if (content->size > MAX_DATABASE) {
        format_error(error, NO_OFFSET, "a type database may not pass %zu MiB", MAX_DATABASE / MIB);
        return NULL;
    }
    return data_json_parse(content, error);
}

static void *load(struct buffer *content, bool has_type_ids, size_t *size, struct error *error)
{
    cJSON *root = parse(content, error);
    struct database *database =
        definitions_are_of(root, has_type_ids) ? memory_zeroed(1, sizeof *database) : NULL;
    if (database)
        database->has_type_ids = has_type_ids;
    bool is_read = database && definitions_read(database, root, error);
    cJSON_Delete(root);
    if (!is_read || !plan_classes(database, error) ||
        (has_type_ids && !type_ids_compute(database, error))) {
        if (database)
            free_database(database);
        error_remedy(error, "download this type database again, or take it out of the data folder");
        return NULL;
    }
    malloc_trim(0); /* the parsed tree was many times the size of what is kept */
    database->game = recognise_game(database);
    *size = database->arena.footprint + string_set_footprint(&database->names) +
            database->type_capacity * sizeof *database->types +
            database->id_capacity * sizeof *database->ids +
            hash_index_footprint(&database->id_index);
    return database;
}

static bool contains(struct bytes head, const char *text)
{
    return memmem(head.data, head.size, text, strlen(text)) != NULL;
}

/* Horizon's databases come in both dialects. Any other .json file may be a damaged database. */
static bool may_be(struct bytes head, const char *file_name, bool has_type_ids)
{
    const char *start = (const char *)head.data + strspn((const char *)head.data, " \t\r\n");
    if (*start == '{' && contains(head, "\"kind\""))
        return true;
    if (*start == '{' && contains(head, "\"type\""))
        return has_type_ids;
    return *start != '[' && *start != '<' &&
           (text_ends_with_nocase(file_name, ".json") ||
            text_ends_with_nocase(file_name, ".json.gz"));
}

static bool recognise_named(struct bytes head, const char *file_name)
{
    return may_be(head, file_name, false);
}

static bool recognise_hashed(struct bytes head, const char *file_name)
{
    return may_be(head, file_name, true);
}

static void *load_named(struct buffer *content, size_t *size, struct error *error)
{
    return load(content, false, size, error);
}

static void *load_hashed(struct buffer *content, size_t *size, struct error *error)
{
    return load(content, true, size, error);
}

static game_set games(const void *value)
{
    const struct database *database = value;
    switch (database->game) {
    case GAME_KILLZONE_3:
        return FROM_KILLZONE_3 | FROM_UNTIL_DAWN_BETA;
    case GAME_SHADOW_FALL:
        return FROM_SHADOW_FALL;
    case GAME_UNTIL_DAWN:
        return FROM_UNTIL_DAWN;
    case GAME_HORIZON:
        return FROM_HORIZON;
    case GAME_DEATH_STRANDING:
        if (database_find_id(database, STRANDING_TEXTURE_ID))
            return FROM_DEATH_STRANDING;
        return database_find_id(database, DIRECTORS_CUT_TEXTURE_ID) ? FROM_DIRECTORS_CUT
                                                                    : FROM_EITHER_STRANDING;
    default:
        return FROM_KILLZONE_3 | FROM_UNTIL_DAWN_BETA | FROM_SHADOW_FALL | FROM_UNTIL_DAWN;
    }
}

const struct data_kind named_type_databases = {
    .name = "a type database",
    .is_text = true,
    .recognise = recognise_named,
    .load = load_named,
    .free = free_database,
    .games = games,
};

const struct data_kind hashed_type_databases = {
    .name = "a type database",
    .is_text = true,
    .recognise = recognise_hashed,
    .load = load_hashed,
    .free = free_database,
    .games = games,
};
