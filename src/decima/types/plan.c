/* Works out how each class is stored: which fields, in which order, under which JSON keys. */
#include "decima/types/compile.h"

#include "base/memory.h"
#include "decima/types/engine_sort.h"
#include "text/json.h"

enum {
    NOT_STORED = 2, /* a flag of fields that only saved games hold */
    MAX_FIELDS = 2048,
    MAX_ANCESTORS = 256,
    MAX_STEPS = 4000000, /* over the whole database: ten times what the largest takes */
    MAX_VECTOR = 4,
};

struct planner {
    struct database *database;
    struct error *error;
    uint16_t *uses; /* for each name: how many fields of the current class have it */
    size_t steps, ancestors, count;
    struct sort_item items[MAX_FIELDS];
};

static bool collect_fields(struct planner *planner, struct type *class, const struct type *part,
                           uint32_t offset)
{
    planner->steps += 1 + part->member_count;
    if (++planner->ancestors > MAX_ANCESTORS || planner->steps > MAX_STEPS)
        return format_error(planner->error, NO_OFFSET, "it derives from itself, or from too much");
    if (part->kind != TYPE_CLASS)
        return format_error(planner->error, NO_OFFSET, "its base %.80s is not a class", part->name);
    if (part->reads_binary && !class->tail_class)
        class->tail_class = part;
    for (size_t i = 0; i < part->base_count; i++) {
        if (!collect_fields(planner, class, part->bases[i].type, offset + part->bases[i].offset))
            return false;
    }
    for (const struct field *field = part->members; field < part->members + part->member_count;
         field++) {
        if (field->flags & NOT_STORED)
            continue;
        if (planner->count == MAX_FIELDS)
            return format_error(planner->error, NO_OFFSET, "it has over %d fields", MAX_FIELDS);
        planner->items[planner->count++] = (struct sort_item){offset + field->offset, field};
    }
    return true;
}

static bool set_key(const struct planner *planner, struct field *field, struct bytes key)
{
    char storage[256];
    SCOPED(buffer_free) struct buffer quoted = buffer_over(storage, sizeof storage, SIZE_MAX);
    json_quote(&quoted, key);
    field->key = arena_copy_bytes(&planner->database->arena, buffer_bytes(&quoted));
    bool is_set = field->key.size > 0 && !quoted.failed;
    return is_set || error_no_memory(planner->error);
}

/* Copies a field whose name repeats. Its key is Category.Name, with ~2 if that repeats too. */
static const struct field *rename_field(struct planner *planner, size_t position)
{
    const struct field *field = planner->items[position].value;
    unsigned number = 1;
    planner->steps += position;
    for (size_t i = 0; i < position; i++) {
        const struct field *earlier = planner->items[i].value;
        number += earlier->name == field->name && earlier->category == field->category;
    }
    SCOPED(buffer_free) struct buffer key = buffer_empty(SIZE_MAX);
    buffer_printf(&key, "%s%s%s", field->category, field->category[0] ? "." : "", field->name);
    if (number > 1)
        buffer_printf(&key, "~%u", number);
    struct field *copy = arena_new(&planner->database->arena, 1, sizeof *copy);
    if (copy)
        *copy = *field;
    bool is_renamed = copy && !key.failed && set_key(planner, copy, buffer_bytes(&key));
    return is_renamed ? copy : NULL;
}

static const struct field **copy_fields(struct planner *planner)
{
    const struct field **fields =
        arena_new(&planner->database->arena, planner->count, sizeof *fields);
    for (size_t i = 0; fields && i < planner->count; i++) {
        fields[i] = planner->items[i].value;
        if (planner->uses[fields[i]->name_number] > 1 && !(fields[i] = rename_field(planner, i)))
            return NULL;
    }
    return fields;
}

static void count_uses(struct planner *planner, bool is_counting)
{
    for (size_t i = 0; i < planner->count; i++) {
        uint16_t *uses =
            &planner->uses[((const struct field *)planner->items[i].value)->name_number];
        *uses = is_counting ? *uses + 1 : 0;
    }
}

static void set_traits(struct type *class)
{
    const struct field **fields = class->fields[FIELDS_SORTED];
    class->is_vector =
        class->field_count > 1 && class->field_count <= MAX_VECTOR && !class->tail_class;
    for (size_t i = 0; i < class->field_count; i++) {
        enum type_kind kind = fields[i]->type->kind;
        class->is_vector &=
            fields[i]->type == fields[0]->type && kind >= TYPE_SIGNED && kind <= TYPE_FLOAT;
        if (!class->uuid_field && strcmp(fields[i]->name, "ObjectUUID") == 0 &&
            strcmp(fields[i]->type->name, "GGUUID") == 0)
            class->uuid_field = fields[i];
    }
}

static bool plan_class(struct planner *planner, struct type *class)
{
    bool has_ids = planner->database->has_type_ids;
    planner->ancestors = planner->count = 0;
    if (!collect_fields(planner, class, class, 0))
        return error_prefix(planner->error, "type %.80s is malformed: ", class->name);
    class->field_count = planner->count;
    count_uses(planner, true);
    if (!has_ids && !(class->fields[FIELDS_DECLARED] = copy_fields(planner)))
        return error_no_memory(planner->error);
    engine_sort(planner->items, planner->count, has_ids ? SORT_SWAPS_LAST : SORT_SWAPS_FIRST);
    if (!(class->fields[FIELDS_SORTED] = copy_fields(planner)))
        return error_no_memory(planner->error);
    count_uses(planner, false);
    set_traits(class);
    return true;
}

static bool set_member_keys(struct planner *planner, struct type *class)
{
    for (size_t i = 0; i < class->member_count; i++) {
        if (!set_key(planner, &class->members[i], bytes_of_string(class->members[i].name)))
            return false;
    }
    return true;
}

static bool for_each_class(struct planner *planner, bool (*step)(struct planner *, struct type *))
{
    const struct database *database = planner->database;
    for (size_t i = 0; i < database->names.count; i++) {
        struct type *type = database->types[i];
        if (type && type->kind == TYPE_CLASS && !step(planner, type))
            return false;
    }
    return true;
}

/* GGUUID is declared as a class of 16 bytes, but is written as a UUID, to match object keys. */
static bool mark_uuid(struct planner *planner, struct type *class)
{
    (void)planner;
    if (strcmp(class->name, "GGUUID") == 0)
        class->kind = TYPE_UUID;
    return true;
}

bool plan_classes(struct database *database, struct error *error)
{
    struct planner planner = {
        .database = database,
        .error = error,
        .uses = memory_zeroed(database->names.count, sizeof *planner.uses),
    };
    bool is_planned = planner.uses ? for_each_class(&planner, set_member_keys) &&
                                         for_each_class(&planner, plan_class) &&
                                         for_each_class(&planner, mark_uuid)
                                   : error_no_memory(error);
    free(planner.uses);
    return is_planned;
}
