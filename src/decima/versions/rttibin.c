/*
 * The tables of RTTIBin: type names, each object's type, each object's id and size. Versions up to
 * 2.07 count with varints and add string tables; 2.12 and 2.19 count with u32 and have none.
 */
#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/fields/values.h"
#include "decima/versions/allocation_list.h"
#include "decima/versions/detect.h"
#include "decima/versions/locate.h"
#include "decima/versions/pick_database.h"
#include "text/text.h"

enum {
    PLATFORM_OFFSET = 14,
    MAX_STRING_TABLES = 64,
    TYPE_HASH_SIZE = 16,
    OBJECT_HEADER_SIZE = 20,
    KILLZONE_2_HEADER_PADDING = 12,
    MERCENARY_HEADER_PADDING = 8,
    LENGTH_U16 = 0xFE,
    LENGTH_U32 = 0xFF,
};

/* The group of each of the file's type numbers. */
struct type_list {
    uint32_t *groups;
    size_t count;
};

static uint32_t read_size(const struct core *core, struct cursor *in)
{
    return core->generation == GENERATION_ATOMS ? values_read_varint(in) : cursor_u32(in);
}

static void read_header(struct core *core, struct cursor *in)
{
    static const char *const atom_names[] = {"pointer_map_size", "allocation_count",
                                             "vram_allocation_count", "required_bin_count",
                                             "required_vram_bin_count"};
    static const char *const inline_names[] = {"platform", "pointer_map_size", "string_count",
                                               "wide_string_count", "asset_count"};
    if (core->generation == GENERATION_ATOMS) {
        for (size_t i = 0; i < COUNT_OF(atom_names); i++)
            core->header[i] =
                (struct core_header_field){atom_names[i], i < 3 ? cursor_u32(in) : cursor_u16(in)};
        cursor_skip(in, core->version == VERSION_MERCENARY ? MERCENARY_HEADER_PADDING : 0);
    } else {
        cursor_seek(in, PLATFORM_OFFSET);
        core->header[0] = (struct core_header_field){inline_names[0], cursor_u8(in)};
        cursor_skip(in, 1);
        for (size_t i = 1; i < COUNT_OF(inline_names); i++)
            core->header[i] = (struct core_header_field){inline_names[i], cursor_u32(in)};
    }
    if (!cursor_ok(in))
        core->header[0].name = NULL;
}

static bool read_types(struct core *core, struct cursor *in, struct type_list *types)
{
    size_t count = cursor_count(in, read_size(core, in), 1, "type names");
    if (count > MAX_GROUPS * 2)
        return cursor_fail(in, "there are more type names than the limit of %d", MAX_GROUPS * 2);
    if (!(types->groups = memory_zeroed(count, sizeof *types->groups)))
        return error_no_memory(in->error);
    for (; types->count < count && cursor_ok(in); types->count++) {
        struct bytes name = cursor_text(in, read_size(core, in));
        if (!core_group_named(core, name, &types->groups[types->count], in->error))
            return false;
        cursor_skip(in, core->generation == GENERATION_INLINE ? TYPE_HASH_SIZE : 0);
    }
    return cursor_ok(in);
}

static uint32_t read_type(const struct core *core, struct cursor *in, const struct type_list *types)
{
    uint32_t number = core->generation == GENERATION_ATOMS
                          ? values_read_index(in, types->count, "type")
                          : cursor_u32(in);
    if (number >= types->count)
        cursor_fail(in, "there is no type %" PRIu32 " among %zu", number, types->count);
    return cursor_ok(in) ? types->groups[number] : 0;
}

static bool read_objects(struct core *core, struct cursor *in, const struct type_list *types)
{
    size_t count = cursor_count(in, read_size(core, in), OBJECT_HEADER_SIZE + 1, "objects");
    if (!core_reserve(core, count, cursor_offset(in), in->error))
        return false;
    for (size_t i = 0; i < count && cursor_ok(in); i++)
        core_add_object(core, read_type(core, in, types), 0);
    if (core->version != VERSION_KILLZONE_2)
        read_size(core, in); /* how many have an id */
    for (size_t i = 0; i < count && cursor_ok(in); i++) {
        struct object *object = &core->objects[i];
        const uint8_t *header = cursor_take(in, OBJECT_HEADER_SIZE);
        if (!header)
            return false;
        core_set_uuid(object, header);
        object->size = load_u32(header + UUID_SIZE, core->order);
        object->is_unsized = object->size == 0;
        cursor_skip(in, core->version == VERSION_KILLZONE_2 ? KILLZONE_2_HEADER_PADDING : 0);
    }
    return cursor_ok(in) && core_assign_keys(core, in->error);
}

static struct bytes read_atom(struct core *core, struct cursor *in, bool is_wide,
                              struct buffer *scratch)
{
    uint64_t size = values_read_varint(in);
    uint64_t end = cursor_offset(in) + size;
    uint64_t length = cursor_u8(in);
    if (length >= LENGTH_U16)
        length = length == LENGTH_U32 ? cursor_u32(in) : cursor_u16(in);
    if (cursor_offset(in) + (length << is_wide) != end)
        cursor_fail(in, "a string of %" PRIu64 " characters does not fill its %" PRIu64 " bytes",
                    length, size);
    struct bytes text = cursor_text(in, length << is_wide);
    if (is_wide) {
        buffer_rewind(scratch, 0);
        text_append_utf16(scratch, text, core->order);
        text = buffer_bytes(scratch);
    }
    return core_keep_string(core, in, text);
}

static bool read_atom_table(struct core *core, struct cursor *in, const struct type_list *types)
{
    uint32_t type = read_type(core, in, types);
    size_t count = cursor_count(in, values_read_varint(in), 2, "strings");
    if (count > MAX_ENTRY_COUNT)
        return cursor_fail(in, "there are more strings than the limit of %zu", MAX_ENTRY_COUNT);
    struct bytes *strings = cursor_ok(in) ? arena_new(&core->arena, count, sizeof *strings) : NULL;
    if (!strings)
        return false;
    struct string_table table = {core->groups[type].name, strings, 0};
    SCOPED(buffer_free) struct buffer scratch = buffer_empty(SIZE_MAX);
    for (; table.count < count && cursor_ok(in); table.count++)
        strings[table.count] =
            read_atom(core, in, group_is(&core->groups[type], "WString"), &scratch);
    if (cursor_ok(in))
        core->tables[core->table_count++] = table;
    return cursor_ok(in);
}

static bool read_atom_tables(struct core *core, struct cursor *in, const struct type_list *types)
{
    allocation_list_skip(in, NULL);
    size_t count = cursor_count(in, values_read_varint(in), 2, "string tables");
    if (count > MAX_STRING_TABLES)
        return cursor_fail(in, "there are more string tables than the limit of %d",
                           MAX_STRING_TABLES);
    if (!(core->tables = arena_new(&core->arena, count, sizeof *core->tables)))
        return error_no_memory(in->error);
    while (core->table_count < count) {
        if (!read_atom_table(core, in, types))
            return false;
    }
    values_read_varint(in); /* repeats how many objects have an id */
    allocation_list_skip(in, NULL);
    return cursor_ok(in);
}

bool rttibin_core_read(struct core *core, struct cursor *in, struct context *context)
{
    struct type_list types = {0};
    read_header(core, in);
    bool is_read = read_types(core, in, &types) && read_objects(core, in, &types) &&
                   (core->generation != GENERATION_ATOMS || read_atom_tables(core, in, &types));
    free(types.groups);
    core->why_unlocated = "the tables before it are damaged";
    if (!is_read)
        return false;
    pick_database_by_name(core, context, cursor_offset(in));
    return locate_report(core, in->error);
}
