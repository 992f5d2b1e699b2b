/*
 * A database is one object from type name to definition. The dialects differ only in spelling:
 *
 *     what         Killzone family, one for Horizon    Horizon family
 *     the kind     kind: class|compound, enum,         type: class, enum, enum flags,
 *                  enum flags, primitive|atom, ...     primitive
 *     fields       attrs|attributes, with markers      members, each with its category
 *     enum values  values                              members
 *     alias of     base_type                           parent_type|base
 *     composites   Array<Ref<T>>, or defined by name   Array<Ref<T>>
 */
#include "decima/types/compile.h"

#include "base/bounds.h"
#include "base/memory.h"

struct definition_parser {
    struct database *database;
    struct error *error;
};

static const struct builtin {
    const char *name;
    enum type_kind kind;
    unsigned size;
} builtins[] = {
    {"bool", TYPE_BOOL, 1},       {"int8", TYPE_SIGNED, 1},         {"uint8", TYPE_UNSIGNED, 1},
    {"int16", TYPE_SIGNED, 2},    {"uint16", TYPE_UNSIGNED, 2},     {"wchar", TYPE_UNSIGNED, 2},
    {"int", TYPE_SIGNED, 4},      {"int32", TYPE_SIGNED, 4},        {"uint", TYPE_UNSIGNED, 4},
    {"uint32", TYPE_UNSIGNED, 4}, {"ucs4", TYPE_UNSIGNED, 4},       {"int64", TYPE_SIGNED, 8},
    {"uint64", TYPE_UNSIGNED, 8}, {"int128", TYPE_BYTES, 16},       {"uint128", TYPE_BYTES, 16},
    {"HalfFloat", TYPE_FLOAT, 2}, {"float", TYPE_FLOAT, 4},         {"double", TYPE_FLOAT, 8},
    {"String", TYPE_STRING, 0},   {"WString", TYPE_WIDE_STRING, 0},
};

/* `keys` are alternatives, joined by '|'. */
static bool is_one_of(const char *word, const char *keys)
{
    size_t length = word ? strlen(word) : 0;
    for (const char *at = keys; length > 0; at++) {
        if (strncmp(at, word, length) == 0 && (at[length] == '|' || at[length] == '\0'))
            return true;
        if (!(at = strchr(at, '|')))
            break;
    }
    return false;
}

static const cJSON *get(const cJSON *object, const char *keys)
{
    const cJSON *item = object ? object->child : NULL;
    while (item && !is_one_of(item->string, keys))
        item = item->next;
    return item;
}

static const char *get_string(const cJSON *object, const char *keys)
{
    return cJSON_GetStringValue(get(object, keys));
}

/* 0 if it is missing. Text is an error: as 0, an offset or flag would silently move fields. */
static int64_t get_integer(const struct definition_parser *parser, const cJSON *object,
                           const char *keys)
{
    const cJSON *item = get(object, keys);
    if (item && cJSON_IsString(item))
        format_error(parser->error, NO_OFFSET, "its \"%s\" is text, not a number", item->string);
    const double limit = 0x1p63;
    return item && cJSON_IsNumber(item) && item->valuedouble >= -limit && item->valuedouble < limit
               ? (int64_t)item->valuedouble
               : 0;
}

static bool is_definition(const cJSON *item)
{
    return item->string && item->string[0] != '$';
}

static const char *kind_of(const cJSON *definition)
{
    return get_string(definition, get(definition, "kind") ? "kind" : "type");
}

/* From Horizon on, every object has a UUID among its fields. */
static bool root_class_has_uuid(const cJSON *root)
{
    const cJSON *fields = get(get(root, "RTTIRefObject"), "members|attrs|attributes");
    for (const cJSON *field = fields ? fields->child : NULL; field; field = field->next) {
        if (is_one_of(get_string(field, "name"), "ObjectUUID"))
            return true;
    }
    return false;
}

bool definitions_are_of(const cJSON *root, bool has_type_ids)
{
    for (const cJSON *item = root && cJSON_IsObject(root) ? root->child : NULL; item;
         item = item->next) {
        if (is_definition(item) && is_one_of(kind_of(item), "class|compound|enum|primitive|atom"))
            return has_type_ids == (!get(item, "kind") || root_class_has_uuid(root));
    }
    return false;
}

static uint32_t intern(const struct definition_parser *parser, struct bytes name)
{
    struct database *database = parser->database;
    size_t known = database->names.count;
    uint32_t number = ARRAY_RESERVE(database->types, database->type_capacity, known + 1)
                          ? string_set_add(&database->names, name)
                          : STRING_SET_NONE;
    if (number == STRING_SET_NONE)
        error_no_memory(parser->error);
    else if (number == known)
        database->types[number] = NULL;
    return number;
}

static const char *keep_string(const struct definition_parser *parser, const char *string)
{
    uint32_t number = intern(parser, bytes_of_string(string));
    return number == STRING_SET_NONE ? NULL
                                     : (const char *)parser->database->names.strings[number].data;
}

static void *allocate(const struct definition_parser *parser, size_t count, size_t size)
{
    void *block = arena_new(&parser->database->arena, count, size);
    if (!block)
        error_no_memory(parser->error);
    return block;
}

static enum type_kind kind_of_template(const char *name)
{
    if (is_one_of(name, "Ref|cptr|StreamingRef|UUIDRef|WeakPtr"))
        return TYPE_POINTER;
    return is_one_of(name, "HashMap|HashSet") ? TYPE_HASHED_ARRAY : TYPE_ARRAY;
}

static struct type *type_named(const struct definition_parser *parser, struct bytes name,
                               unsigned depth);

static bool define_by_name(const struct definition_parser *parser, struct type *type,
                           unsigned depth)
{
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (strcmp(builtins[i].name, type->name) == 0) {
            type->kind = builtins[i].kind;
            type->size = builtins[i].size;
        }
    }
    const char *open = strchr(type->name, '<');
    size_t length = open ? strlen(open) : 0;
    if (length < 2 || open[length - 1] != '>')
        return true;
    if (depth > MAX_VALUE_DEPTH)
        return format_error(parser->error, NO_OFFSET, "a type's name is nested too deeply");
    char template[16] = "";
    memcpy(template, type->name, MIN((size_t)(open - type->name), sizeof template - 1));
    type->kind = kind_of_template(template);
    type->item = type_named(parser, bytes_of(open + 1, length - 2), depth + 1);
    return type->item != NULL;
}

/* Creates the type when it is first mentioned, since definitions come in any order. */
static struct type *type_named(const struct definition_parser *parser, struct bytes name,
                               unsigned depth)
{
    struct database *database = parser->database;
    uint32_t number = intern(parser, name);
    if (number == STRING_SET_NONE || database->types[number])
        return number == STRING_SET_NONE ? NULL : database->types[number];
    struct type *type = database->types[number] = allocate(parser, 1, sizeof *type);
    if (!type)
        return NULL;
    type->name = (const char *)database->names.strings[number].data;
    return define_by_name(parser, type, depth) ? type : NULL;
}

static struct type *get_type(const struct definition_parser *parser, const cJSON *object,
                             const char *keys)
{
    const char *name = get_string(object, keys);
    if (name)
        return type_named(parser, bytes_of_string(name), 0);
    format_error(parser->error, NO_OFFSET, "the name of a type that it uses is missing");
    return NULL;
}

/* Allocates one item for each element of an optional array, and gives the first element. */
static void *get_list(const struct definition_parser *parser, const cJSON *object, const char *keys,
                      size_t item_size, const cJSON **first)
{
    const cJSON *list = get(object, keys);
    *first = list ? list->child : NULL;
    if (list && !cJSON_IsArray(list) && !cJSON_IsNull(list)) {
        format_error(parser->error, NO_OFFSET, "its \"%s\" is not an array", list->string);
        return NULL;
    }
    return allocate(parser, (size_t)cJSON_GetArraySize(list), item_size);
}

static bool read_field(const struct definition_parser *parser, const cJSON *item,
                       const char *category, struct field *field)
{
    const char *name = get_string(item, "name");
    const char *own_category = get_string(item, "category");
    if (!name)
        return format_error(parser->error, NO_OFFSET, "a field has no name");
    field->name_number = intern(parser, bytes_of_string(name));
    field->name = keep_string(parser, name);
    field->category = keep_string(parser, own_category ? own_category : category);
    field->type = get_type(parser, item, "type");
    field->offset = (uint32_t)get_integer(parser, item, "offset");
    field->flags = (uint32_t)get_integer(parser, item, "flags");
    return parser->error->code == 0;
}

static bool read_class(const struct definition_parser *parser, const cJSON *definition,
                       struct type *type)
{
    const cJSON *item;
    type->kind = TYPE_CLASS;
    type->version = (uint32_t)get_integer(parser, definition, "version|unknownC|flags1");
    type->flags = (uint32_t)get_integer(parser, definition, "flags|flags2");
    const cJSON *messages = get(definition, "messages");
    for (item = messages ? messages->child : NULL; item; item = item->next)
        type->reads_binary |= is_one_of(cJSON_GetStringValue(item), "MsgReadBinary");

    if (!(type->bases = get_list(parser, definition, "bases", sizeof *type->bases, &item)))
        return false;
    for (; item; item = item->next) {
        struct base *base = &type->bases[type->base_count++];
        base->offset = (uint32_t)get_integer(parser, item, "offset");
        if (!(base->type = get_type(parser, item, "name|type")))
            return false;
    }

    if (!(type->members = get_list(parser, definition, "members|attrs|attributes",
                                   sizeof *type->members, &item)))
        return false;
    for (const char *category = ""; item; item = item->next) {
        if (!get(item, "name") && get_string(item, "category"))
            category = get_string(item, "category");
        else if (!read_field(parser, item, category, &type->members[type->member_count++]))
            return false;
    }
    return true;
}

static bool read_enum(const struct definition_parser *parser, const cJSON *definition,
                      struct type *type)
{
    const cJSON *item;
    int64_t size = get_integer(parser, definition, "size");
    if (size != 1 && size != 2 && size != 4 && size != 8)
        return format_error(parser->error, NO_OFFSET, "its size is not 1, 2, 4 or 8");
    type->size = (unsigned)size;
    if (!(type->values =
              get_list(parser, definition, "values|members", sizeof *type->values, &item)))
        return false;
    for (; item; item = item->next) {
        struct enum_value *value = &type->values[type->value_count++];
        const char *name = get_string(item, "name");
        value->value = get_integer(parser, item, "value");
        if (!name || !(value->name = keep_string(parser, name)))
            return format_error(parser->error, NO_OFFSET, "a value has no name");
    }
    return true;
}

static bool read_definition(const struct definition_parser *parser, const cJSON *definition)
{
    const char *kind = kind_of(definition);
    struct type *type = type_named(parser, bytes_of_string(definition->string), 0);
    if (!type || !kind)
        return format_error(parser->error, NO_OFFSET, "it has no kind");
    if (type->kind != TYPE_UNKNOWN || type->item)
        return true; /* built in, or defined twice */
    if (is_one_of(kind, "class|compound"))
        return read_class(parser, definition, type);
    if (is_one_of(kind, "enum|enum flags")) {
        type->kind = strcmp(kind, "enum") == 0 ? TYPE_ENUM : TYPE_FLAGS;
        return read_enum(parser, definition, type);
    }
    if (is_one_of(kind, "primitive|atom") && get(definition, "base_type|parent_type|base"))
        return (type->item = get_type(parser, definition, "base_type|parent_type|base")) != NULL;
    if (is_one_of(kind, "pointer|container") && get(definition, "item_type")) {
        type->kind = strcmp(kind, "pointer") == 0
                         ? TYPE_POINTER
                         : kind_of_template(get_string(definition, "type"));
        return (type->item = get_type(parser, definition, "item_type")) != NULL;
    }
    return true;
}

static void resolve_alias(struct type *alias)
{
    const struct type *target = alias;
    for (int step = 0; target->kind == TYPE_UNKNOWN && target->item && step < MAX_VALUE_DEPTH;
         step++)
        target = target->item;
    if (alias->kind == TYPE_UNKNOWN && target->kind < TYPE_ENUM) {
        alias->kind = target->kind;
        alias->size = target->size;
    }
}

bool definitions_read(struct database *database, const cJSON *root, struct error *error)
{
    struct definition_parser parser = {database, error};
    for (const cJSON *item = root->child; item; item = item->next) {
        if (is_definition(item) && (!read_definition(&parser, item) || error->code != 0))
            return error_prefix(error, "type %.80s is malformed: ", item->string);
    }
    for (size_t i = 0; i < database->names.count; i++) {
        if (database->types[i])
            resolve_alias(database->types[i]);
    }
    return true;
}
