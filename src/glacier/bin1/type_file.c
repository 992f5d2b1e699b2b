/*
 *     {"enums":   [{"name", "size", "values": [{"name", "value"}]}],
 *      "structs": [{"name", "size", "alignment", "fields": [{"name", "type", "offset"}]}]}
 *
 * A field's type may also be a TArray<T>, a TFixedArray<T, n> or a TPair<A,B>. One that the file
 * does not define is run-time state, and so is opaque.
 */
#include "glacier/bin1/type_file.h"

#include <ctype.h>
#include <limits.h>
#include <malloc.h>

#include "base/bounds.h"
#include "base/key_index.h"
#include "base/memory.h"
#include "format/data_json.h"
#include "format/formats.h"

#define MAX_TYPE_FILE (32 * MIB)
#define MAX_TYPE_SIZE MIB

enum {
    MAX_ALIGNMENT = 8,
    OLDER_FACTORY_ENTITY_SIZE = 88,
};

struct enum_value {
    uint64_t key; /* the enum's number, and below it the value */
    struct bytes name;
};

struct type_file {
    struct arena arena;
    struct string_set names;
    struct defined_type **types; /* for each name */
    size_t type_capacity;
    struct enum_value *values;
    size_t value_count, value_capacity;
    struct hash_index value_index;
};

static const struct defined_type *find_defined(const struct type_file *file, struct bytes name)
{
    uint32_t number = string_set_find(&file->names, name);
    return number != STRING_SET_NONE ? file->types[number] : NULL;
}

const struct record_type *type_file_find(const struct type_file *file, struct bytes name)
{
    static const struct {
        const char *name;
        const struct record_type *type;
    } undefined[] = {
        {"TResourcePtr", &bin1_resource_pointer_type},
        {"ZResourcePtr", &bin1_resource_pointer_type},
        {"ZRuntimeResourceIDNoFixup", &bin1_resource_type},
        {"TypeID", &bin1_type_field_type},
    };
    if (!file)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(undefined); i++) {
        if (bytes_equal(name, bytes_of_string(undefined[i].name)))
            return undefined[i].type;
    }
    const struct defined_type *type = find_defined(file, name);
    return type && type->record.kind != BIN1_OPAQUE ? &type->record : NULL;
}

static uint64_t key_of(const struct defined_type *type, uint32_t value)
{
    return (uint64_t)type->number << 32 |
           (value & UINT32_MAX >> (32 - type->record.size * CHAR_BIT));
}

struct bytes type_file_enum_name(const struct type_file *file, const struct record_type *type,
                                 uint32_t value)
{
    uint32_t item = key_index_find(&file->value_index, KEY_COLUMN(file->values, key),
                                   key_of(defined_type_of(type), value));
    return item != NO_ITEM ? file->values[item].name : bytes_of("", 0);
}

game_set type_file_games(const struct type_file *file)
{
    const struct defined_type *entity =
        find_defined(file, bytes_of_string("STemplateFactorySubEntity"));
    if (entity)
        return entity->record.size == OLDER_FACTORY_ENTITY_SIZE ? FROM_HITMAN_2 : FROM_HITMAN_3;
    return find_defined(file, bytes_of_string("STemplateSubEntity")) ? FROM_HITMAN_1 : FROM_HITMAN;
}

/* It starts opaque. NULL if the name is taken, or if memory is short. */
static struct defined_type *add_type(struct type_file *file, struct bytes name)
{
    size_t count = file->names.count;
    struct defined_type *type = arena_new(&file->arena, 1, sizeof *type);
    if (!type || !ARRAY_RESERVE(file->types, file->type_capacity, count + 1) ||
        string_set_add(&file->names, name) != count)
        return NULL;
    *type = (struct defined_type){
        {BIN1_OPAQUE}, file->names.strings[count], .alignment = 1, .number = (uint32_t)count};
    file->types[count] = type;
    return type;
}

/* `limit` if it is missing or out of range. */
static unsigned number_below(const cJSON *object, const char *key, unsigned limit)
{
    double value = data_json_number(object, key);
    return value >= 0 && value < limit ? (unsigned)value : limit;
}

static void read_enum(struct type_file *file, const cJSON *definition)
{
    struct defined_type *type = add_type(file, data_json_text(definition, "name"));
    unsigned size = number_below(definition, "size", MAX_TYPE_SIZE);
    if (!type || (size != 1 && size != 2 && size != 4))
        return;
    type->record = (struct record_type){BIN1_ENUM, size};
    type->alignment = size;
    type->is_signed = size == 4; /* as it is without a type file */
    const cJSON *values = data_json_array(definition, "values");
    for (const cJSON *item = values ? values->child : NULL; item; item = item->next) {
        double value = data_json_number(item, "value");
        if (!(value >= INT32_MIN && value <= UINT32_MAX) ||
            !ARRAY_RESERVE(file->values, file->value_capacity, file->value_count + 1))
            continue;
        type->is_signed |= value < 0;
        file->values[file->value_count++] =
            (struct enum_value){key_of(type, (uint32_t)(int64_t)value),
                                arena_copy_bytes(&file->arena, data_json_text(item, "name"))};
    }
}

static void declare_structure(struct type_file *file, const cJSON *definition)
{
    struct defined_type *type = add_type(file, data_json_text(definition, "name"));
    unsigned size = number_below(definition, "size", MAX_TYPE_SIZE);
    if (!type || size == 0 || size == MAX_TYPE_SIZE || !data_json_array(definition, "fields"))
        return;
    type->record = (struct record_type){BIN1_STRUCTURE, size};
    type->alignment = MAX(number_below(definition, "alignment", MAX_TYPE_SIZE), 1);
}

/* Splits NAME<FIRST,SECOND> at its outermost comma. `start` is NAME and the bracket. */
static bool split_arguments(struct bytes name, const char *start, struct bytes arguments[2])
{
    if (!bytes_start_with(name, start) || name.data[name.size - 1] != '>')
        return false;
    size_t first = strlen(start);
    size_t comma = first;
    for (int depth = 0; comma < name.size && (depth != 0 || name.data[comma] != ','); comma++)
        depth += (name.data[comma] == '<') - (name.data[comma] == '>');
    if (comma == name.size)
        return false;
    size_t second = comma + 1 + (name.data[comma + 1] == ' ');
    arguments[0] = bytes_of(name.data + first, comma - first);
    arguments[1] = bytes_of(name.data + second, name.size - 1 - second);
    return true;
}

static struct record_field resolve(struct type_file *file, struct bytes name, unsigned depth);

static void define_fixed_array(struct defined_type *type, struct record_field item,
                               struct bytes digits)
{
    /* The closing bracket ends the digits. */
    unsigned long count = isdigit(*digits.data) ? strtoul((const char *)digits.data, NULL, 10) : 0;
    if (!item.type || count == 0 || count >= MAX_TYPE_SIZE / bin1_field_size(&item))
        return;
    type->record = (struct record_type){BIN1_FIXED_ARRAY, (unsigned)count * bin1_field_size(&item)};
    type->item = item;
}

static unsigned alignment_of(const struct type_file *file, struct bytes name,
                             const struct record_field *field)
{
    const struct defined_type *defined = find_defined(file, name);
    return defined ? defined->alignment : MIN(bin1_field_size(field), MAX_ALIGNMENT);
}

static void define_pair(struct type_file *file, struct defined_type *type,
                        const struct bytes names[2], unsigned depth)
{
    struct record_field *fields = arena_new(&file->arena, 3, sizeof *fields);
    unsigned size = 0;
    for (size_t i = 0; fields && i < 2; i++) {
        fields[i] = resolve(file, names[i], depth);
        if (!fields[i].type)
            return;
        unsigned alignment = alignment_of(file, names[i], &fields[i]);
        fields[i].offset = (unsigned)round_up(size, alignment);
        size = fields[i].offset + bin1_field_size(&fields[i]);
        type->alignment = MAX(type->alignment, alignment);
    }
    if (fields && size < MAX_TYPE_SIZE)
        type->record =
            (struct record_type){BIN1_PAIR, (unsigned)round_up(size, type->alignment), fields};
}

/* Its `type` is NULL if it cannot be laid out. */
static struct record_field resolve(struct type_file *file, struct bytes name, unsigned depth)
{
    unsigned array_depth = bin1_strip_arrays(&name);
    const struct record_type *known = bin1_find_type(name);
    if (known == &record_u8 && array_depth > 0)
        return (struct record_field){.type = &bin1_byte_array_type, .array_depth = array_depth - 1};
    bool is_new = !known && !find_defined(file, name) && depth < MAX_VALUE_DEPTH;
    struct bytes arguments[2];
    struct defined_type *type;
    if (is_new && split_arguments(name, "TFixedArray<", arguments) &&
        (type = add_type(file, name))) {
        struct record_field item = resolve(file, arguments[0], depth + 1);
        define_fixed_array(type, item, arguments[1]);
        type->alignment = item.type ? alignment_of(file, arguments[0], &item) : 1;
    } else if (is_new && split_arguments(name, "TPair<", arguments) &&
               (type = add_type(file, name))) {
        define_pair(file, type, arguments, depth + 1);
    }
    return (struct record_field){.type = known ? known : type_file_find(file, name),
                                 .array_depth = array_depth};
}

static struct record_field opaque_field(struct type_file *file, struct bytes type_name)
{
    struct defined_type *type = arena_new(&file->arena, 1, sizeof *type);
    if (type)
        *type = (struct defined_type){{BIN1_OPAQUE}, arena_copy_bytes(&file->arena, type_name)};
    return (struct record_field){.type = type ? &type->record : NULL};
}

static void define_structure(struct type_file *file, const cJSON *definition)
{
    uint32_t number = string_set_find(&file->names, data_json_text(definition, "name"));
    struct record_type *record = number != STRING_SET_NONE ? &file->types[number]->record : NULL;
    const cJSON *list = data_json_array(definition, "fields");
    if (!record || record->kind != BIN1_STRUCTURE || record->fields || !list)
        return;
    struct record_field *field =
        arena_new(&file->arena, (size_t)cJSON_GetArraySize(list) + 1, sizeof *field);
    record->fields = field;
    SCOPED(key_set_free) struct key_set keys = {0};
    for (const cJSON *item = list->child; item && field; item = item->next, field++) {
        unsigned offset = number_below(item, "offset", MAX_TYPE_SIZE);
        *field = resolve(file, data_json_text(item, "type"), 0);
        if (field->type && range_fits(offset, bin1_field_size(field), record->size))
            field->offset = offset;
        else
            *field = opaque_field(file, data_json_text(item, "type"));
        struct bytes key = key_set_claim(&keys, data_json_text(item, "name"));
        field->name = arena_copy_text(&file->arena, key.data, key.size);
    }
}

static void free_type_file(void *value)
{
    SCOPED_FREE struct type_file *file = value;
    arena_free(&file->arena);
    string_set_free(&file->names);
    hash_index_free(&file->value_index);
    free(file->types);
    free(file->values);
}

/* A failed allocation is noted as a transient error, and so the result is thrown away. */
static struct type_file *compile(const cJSON *enums, const cJSON *structures, struct error *error)
{
    struct type_file *file = memory_zeroed_or_error(1, sizeof *file, error);
    if (!file)
        return NULL;
    for (const cJSON *item = enums->child; item; item = item->next)
        read_enum(file, item);
    for (const cJSON *item = structures->child; item; item = item->next)
        declare_structure(file, item);
    for (const cJSON *item = structures->child; item; item = item->next)
        define_structure(file, item);
    key_index_build(&file->value_index, KEY_COLUMN(file->values, key), file->value_count,
                    FIRST_WINS);
    return file;
}

/* For a list of types, or of the members of `owner`. */
static bool check_numbers(const cJSON *list, const cJSON *owner, struct error *error)
{
    static const char *const keys[] = {"size", "alignment", "offset", "value"};
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            if (!data_json_string(item, keys[i]))
                continue;
            format_error(error, NO_OFFSET, "in %s, \"%s\" is text and not a number",
                         (const char *)data_json_text(owner ? owner : item, "name").data, keys[i]);
            return error_remedy(error, "take the quotes off, or download ZHMTypes.json again");
        }
        if (!owner && !(check_numbers(data_json_array(item, "values"), item, error) &&
                        check_numbers(data_json_array(item, "fields"), item, error)))
            return false;
    }
    return true;
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    if (content->size > MAX_TYPE_FILE)
        format_error(error, NO_OFFSET, "a type file may not pass %zu MiB", MAX_TYPE_FILE / MIB);
    cJSON *root = error->code == 0 ? data_json_parse(content, error) : NULL;
    const cJSON *enums = data_json_array(root, "enums");
    const cJSON *structures = data_json_array(root, "structs");
    bool is_sound = enums && structures && check_numbers(enums, NULL, error) &&
                    check_numbers(structures, NULL, error);
    struct type_file *file = is_sound ? compile(enums, structures, error) : NULL;
    cJSON_Delete(root);
    if (!file) {
        format_error(error, NO_OFFSET, "it lacks the array \"%s\"", enums ? "structs" : "enums");
        error_remedy(error, "download ZHMTypes.json again, or take it out of the data folder");
        return NULL;
    }
    malloc_trim(0); /* the parsed tree was many times the size of what is kept */
    *size = file->arena.footprint + string_set_footprint(&file->names) +
            file->type_capacity * sizeof(void *) + file->value_capacity * sizeof *file->values +
            hash_index_footprint(&file->value_index);
    return file;
}

/* An object whose first key is one of the two. */
static bool recognise(struct bytes head, const char *file_name)
{
    (void)file_name;
    const char *at = (const char *)head.data + strspn((const char *)head.data, " \t\r\n");
    if (*at++ != '{')
        return false;
    struct bytes key = bytes_of_string(at + strspn(at, " \t\r\n"));
    return bytes_start_with(key, "\"enums\"") || bytes_start_with(key, "\"structs\"");
}

static game_set games(const void *file)
{
    return type_file_games(file);
}

const struct data_kind glacier_type_files = {
    .name = "a file of HITMAN's types",
    .is_text = true,
    .recognise = recognise,
    .load = load,
    .free = free_type_file,
    .games = games,
};
