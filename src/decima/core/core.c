#include "decima/core/core.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/core/described.h"

void core_free(struct core *core)
{
    if (!core)
        return;
    described_free(core->described);
    free(core->objects);
    free(core->groups);
    free(core->grouped);
    free(core->choice.faults);
    hash_index_free(&core->uuids);
    string_set_free(&core->group_names);
    arena_free(&core->arena);
    free(core);
}

size_t core_footprint(const struct core *core)
{
    return sizeof *core + core->object_capacity * sizeof *core->objects +
           core->object_count * sizeof *core->grouped +
           core->group_capacity * sizeof *core->groups + hash_index_footprint(&core->uuids) +
           string_set_footprint(&core->group_names) + core->arena.footprint +
           described_footprint(core->described);
}

bool core_group_named(struct core *core, struct bytes name, uint32_t *group, struct error *error)
{
    if (name.size > MAX_CLASS_NAME)
        return format_error(error, NO_OFFSET, "a class's name passes the limit of %d bytes",
                            MAX_CLASS_NAME);
    if (!ARRAY_RESERVE(core->groups, core->group_capacity, core->group_count + 1) ||
        (*group = string_set_add(&core->group_names, name)) == STRING_SET_NONE)
        return error_no_memory(error);
    if (*group == MAX_GROUPS)
        return format_error(error, NO_OFFSET, "there are more classes than the limit of %d",
                            MAX_GROUPS);
    if (*group == core->group_count)
        core->groups[core->group_count++] =
            (struct group){.name = core->group_names.strings[*group]};
    return true;
}

bool core_reserve(struct core *core, size_t count, uint64_t offset, struct error *error)
{
    if (count > MAX_ENTRY_COUNT - core->object_count)
        return format_error(error, offset, "there are more objects than the limit of %zu",
                            MAX_ENTRY_COUNT);
    return ARRAY_RESERVE(core->objects, core->object_capacity, core->object_count + count) ||
           error_no_memory(error);
}

struct object *core_add_object(struct core *core, uint32_t group, uint32_t size)
{
    struct object *object = &core->objects[core->object_count++];
    *object = (struct object){.offset = UNLOCATED, .group = group % MAX_GROUPS, .size = size};
    return object;
}

struct bytes core_keep_string(struct core *core, struct cursor *in, struct bytes text)
{
    if (core->arena.footprint > MAX_VIEW_SIZE)
        cursor_fail(in, "the strings pass the limit of %zu MiB", MAX_VIEW_SIZE / MIB);
    return arena_copy_bytes(&core->arena, text);
}

const struct string_table *core_find_table(const struct core *core, const char *name)
{
    for (size_t i = 0; i < core->table_count; i++) {
        if (bytes_equal(core->tables[i].name, bytes_of_string(name)))
            return &core->tables[i];
    }
    return NULL;
}
