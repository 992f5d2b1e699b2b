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

struct planning {
    struct database *database;
    struct error *error;
    uint16_t *uses; /* for each name: how many fields of the class in hand have it */
    size_t steps, ancestors, count;
    struct sort_item items[MAX_FIELDS];
};

static bool collect(struct planning *planning, struct type *class, const struct type *part,
                    uint32_t offset)
{
    planning->steps += 1 + part->member_count;
    if (++planning->ancestors > MAX_ANCESTORS || planning->steps > MAX_STEPS)
        return format_error(planning->error, NO_OFFSET, "it derives from itself, or from too much");
    if (part->kind != TYPE_CLASS)
        return format_error(planning->error, NO_OFFSET, "its base %.80s is not a class",
                            part->name);
    if (part->reads_binary && !class->tail_class)
        class->tail_class = part;
    for (size_t i = 0; i < part->base_count; i++) {
        if (!collect(planning, class, part->bases[i].type, offset + part->bases[i].offset))
            return false;
    }
    for (const struct field *field = part->members; field < part->members + part->member_count;
         field++) {
        if (field->flags & NOT_STORED)
            continue;
        if (planning->count == MAX_FIELDS)
            return format_error(planning->error, NO_OFFSET, "it has over %d fields", MAX_FIELDS);
        planning->items[planning->count++] = (struct sort_item){offset + field->offset, field};
    }
    return true;
}

static bool set_key(const struct planning *planning, struct field *field, struct bytes key)
{
    char storage[256];
    struct buffer quoted = buffer_over(storage, sizeof storage, SIZE_MAX);
    json_quote(&quoted, key);
    field->key = arena_copy_bytes(&planning->database->arena, buffer_bytes(&quoted));
    bool is_set = field->key.size > 0 && !quoted.failed;
    buffer_free(&quoted);
    return is_set || error_no_memory(planning->error);
}

/* A copy of a field whose name repeats, as Category.Name, and if that repeats too with ~2. */
static const struct field *rename_field(struct planning *planning, size_t position)
{
    const struct field *field = planning->items[position].value;
    unsigned number = 1;
    planning->steps += position;
    for (size_t i = 0; i < position; i++) {
        const struct field *earlier = planning->items[i].value;
        number += earlier->name == field->name && earlier->category == field->category;
    }
    struct buffer key = buffer_empty(SIZE_MAX);
    buffer_printf(&key, "%s%s%s", field->category, field->category[0] ? "." : "", field->name);
    if (number > 1)
        buffer_printf(&key, "~%u", number);
    struct field *copy = arena_new(&planning->database->arena, 1, sizeof *copy);
    if (copy)
        *copy = *field;
    bool is_renamed = copy && !key.failed && set_key(planning, copy, buffer_bytes(&key));
    buffer_free(&key);
    return is_renamed ? copy : NULL;
}

static const struct field **keep_order(struct planning *planning)
{
    const struct field **fields =
        arena_new(&planning->database->arena, planning->count, sizeof *fields);
    for (size_t i = 0; fields && i < planning->count; i++) {
        fields[i] = planning->items[i].value;
        if (planning->uses[fields[i]->name_number] > 1 && !(fields[i] = rename_field(planning, i)))
            return NULL;
    }
    return fields;
}

static void count_uses(struct planning *planning, bool is_counting)
{
    for (size_t i = 0; i < planning->count; i++) {
        uint16_t *uses =
            &planning->uses[((const struct field *)planning->items[i].value)->name_number];
        *uses = is_counting ? *uses + 1 : 0;
    }
}

static void note_traits(struct type *class)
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

static bool plan_class(struct planning *planning, struct type *class)
{
    bool has_ids = planning->database->has_type_ids;
    planning->ancestors = planning->count = 0;
    if (!collect(planning, class, class, 0))
        return error_prefix(planning->error, "type %.80s is malformed: ", class->name);
    class->field_count = planning->count;
    count_uses(planning, true);
    if (!has_ids && !(class->fields[FIELDS_DECLARED] = keep_order(planning)))
        return error_no_memory(planning->error);
    engine_sort(planning->items, planning->count, has_ids ? SORT_SWAPS_LAST : SORT_SWAPS_FIRST);
    if (!(class->fields[FIELDS_SORTED] = keep_order(planning)))
        return error_no_memory(planning->error);
    count_uses(planning, false);
    note_traits(class);
    return true;
}

static bool name_members(struct planning *planning, struct type *class)
{
    for (size_t i = 0; i < class->member_count; i++) {
        if (!set_key(planning, &class->members[i], bytes_of_string(class->members[i].name)))
            return false;
    }
    return true;
}

static bool for_each_class(struct planning *planning,
                           bool (*step)(struct planning *, struct type *))
{
    const struct database *database = planning->database;
    for (size_t i = 0; i < database->names.count; i++) {
        struct type *type = database->types[i];
        if (type && type->kind == TYPE_CLASS && !step(planning, type))
            return false;
    }
    return true;
}

/* Formally a class of sixteen bytes, but it must be spelled like the keys that it may match. */
static bool mark_uuid(struct planning *planning, struct type *class)
{
    (void)planning;
    if (strcmp(class->name, "GGUUID") == 0)
        class->kind = TYPE_UUID;
    return true;
}

bool plan_classes(struct database *database, struct error *error)
{
    struct planning planning = {
        .database = database,
        .error = error,
        .uses = memory_zeroed(database->names.count, sizeof *planning.uses),
    };
    bool is_planned = planning.uses ? for_each_class(&planning, name_members) &&
                                          for_each_class(&planning, plan_class) &&
                                          for_each_class(&planning, mark_uuid)
                                    : error_no_memory(error);
    free(planning.uses);
    return is_planned;
}
