/*
 * After the magic: u8 flags, padding, u32 size of the strings, the strings. Then runs of objects of
 * one class, up to a u32 of all ones. A run is a header (class, count, attribute descriptors, two
 * flags, a directory entry for each object), and then the payloads.
 */
#include "decima/core/described.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/versions/detect.h"
#include "text/key_set.h"

#define END_MARK UINT32_MAX

enum {
    DESCRIPTOR_SIZE = 16,
    MAX_ATTRIBUTES = 2048,
    MAX_ATTRIBUTE_NAME = 255,
    PAYLOAD_ALIGNMENT = 16,
    TRAILER_SIZE = 8, /* some classes add this to each entry, with no flag for it */
};

struct object_run {
    uint32_t group, description;
    size_t count;
    bool has_uuids, has_streams;
    uint64_t payloads;
};

static bool read_strings(struct core *core, struct cursor *in)
{
    uint32_t flags = cursor_u8(in);
    cursor_skip(in, 3);
    uint64_t size = cursor_u32(in);
    uint64_t end = cursor_offset(in) + size;
    if (cursor_ok(in))
        core->header[0] = (struct core_header_field){"flags", flags};
    size_t count = cursor_count(in, cursor_u32(in), 4, "strings");
    if (count > MAX_ENTRY_COUNT)
        return cursor_fail(in, "there are more strings than the limit of %zu", MAX_ENTRY_COUNT);
    struct bytes *strings = arena_new(&core->arena, count, sizeof *strings);
    core->tables = arena_new(&core->arena, 1, sizeof *core->tables);
    for (size_t i = 0; strings && i < count && cursor_ok(in); i++) {
        cursor_align(in, 4);
        strings[i] = core_keep_string(core, in, cursor_text(in, cursor_u32(in)));
    }
    if (!strings || !core->tables)
        return error_no_memory(in->error);
    if (cursor_offset(in) > end)
        cursor_fail(in, "the strings run past their declared size");
    cursor_seek(in, end);
    *core->tables = (struct string_table){bytes_of_string("String"), strings, count};
    core->table_count = cursor_ok(in);
    return cursor_ok(in);
}

static struct bytes read_name(const struct core *core, struct cursor *in)
{
    uint32_t index = cursor_u32(in);
    if (index < core->tables->count)
        return core->tables->strings[index];
    cursor_fail(in, "there is no string %" PRIu32 " among %zu", index, core->tables->count);
    return bytes_of("", 0);
}

/* The key is the short name if that is unique, else the whole name, with ~2 if that repeats. */
static void assign_attribute_keys(struct core *core, struct cursor *in,
                                  const struct description *description)
{
    uint16_t uses[MAX_ATTRIBUTES] = {0};
    uint16_t numbers[MAX_ATTRIBUTES] = {0};
    SCOPED(string_set_free) struct string_set names = {0};
    SCOPED(key_set_free) struct key_set keys = {0};
    for (size_t i = 0; i < description->attribute_count; i++) {
        uint32_t number = string_set_add(&names, attribute_short_name(&description->attributes[i]));
        numbers[i] = (uint16_t)(number % MAX_ATTRIBUTES);
        uses[numbers[i]]++;
    }
    for (size_t i = 0; i < description->attribute_count && cursor_ok(in); i++) {
        struct attribute *attribute = &description->attributes[i];
        struct bytes wanted =
            uses[numbers[i]] > 1 ? attribute->name : attribute_short_name(attribute);
        attribute->key = core_keep_string(core, in, key_set_claim(&keys, wanted));
    }
}

/* `in` is at the count of slots. Runs that are described alike share one description. */
static bool read_description(struct core *core, struct cursor *in, struct object_run *run)
{
    struct described *described = core->described;
    struct description description = {.group = run->group, .count_slots = cursor_u32(in)};
    description.attribute_count = cursor_count(in, cursor_u32(in), DESCRIPTOR_SIZE, "attributes");
    if (description.attribute_count > MAX_ATTRIBUTES)
        return cursor_fail(in, "there are more attributes than the limit of %d", MAX_ATTRIBUTES);
    uint64_t start = cursor_offset(in);
    struct bytes descriptors = cursor_bytes(in, description.attribute_count * DESCRIPTOR_SIZE);
    SCOPED(buffer_free) struct buffer identity = buffer_empty(SIZE_MAX);
    buffer_append(&identity, &description.group, sizeof description.group);
    buffer_append(&identity, &description.count_slots, sizeof description.count_slots);
    buffer_append(&identity, descriptors.data, descriptors.size);
    run->description = string_set_find(&described->description_bytes, buffer_bytes(&identity));
    if (run->description == STRING_SET_NONE) {
        cursor_seek(in, start);
        description.attributes =
            arena_new(&core->arena, description.attribute_count, sizeof(struct attribute));
        for (size_t i = 0; description.attributes && i < description.attribute_count; i++) {
            struct attribute *attribute = &description.attributes[i];
            attribute->name = read_name(core, in);
            if (attribute->name.size > MAX_ATTRIBUTE_NAME)
                cursor_fail(in, "an attribute's name passes the limit of %d bytes",
                            MAX_ATTRIBUTE_NAME);
            attribute->type = cursor_u32(in);
            attribute->layout = cursor_u32(in);
            attribute->offset = (int32_t)cursor_u32(in);
        }
        size_t known = described->description_bytes.count;
        if (description.attributes && cursor_ok(in) &&
            ARRAY_RESERVE(described->descriptions, described->description_capacity, known + 1)) {
            assign_attribute_keys(core, in, &description);
            described->descriptions[known] = description;
            run->description =
                string_set_add(&described->description_bytes, buffer_bytes(&identity));
        }
    }
    return cursor_ok(in) && (run->description != STRING_SET_NONE || error_no_memory(in->error));
}

static bool read_directory(struct core *core, struct cursor *in, const struct object_run *run)
{
    struct described *described = core->described;
    uint64_t entry_size = 8U + (run->has_uuids ? UUID_SIZE : 0U) + (run->has_streams ? 8U : 0U);
    uint64_t room = run->payloads - MIN(run->payloads, cursor_offset(in));
    if (cursor_offset(in) > run->payloads || run->count * entry_size > room ||
        run->payloads > in->end)
        return cursor_fail(in, "%zu directory entries do not fit in their group's header",
                           run->count);
    bool has_trailer = run->count >= 2 && run->count * (entry_size + TRAILER_SIZE) <= room;
    if (!core_reserve(core, run->count, cursor_offset(in), in->error))
        return false;
    if (!ARRAY_RESERVE(described->objects, described->object_capacity, core->object_capacity))
        return error_no_memory(in->error);

    uint64_t offset = run->payloads;
    for (size_t i = 0; i < run->count && cursor_ok(in); i++) {
        struct described_object *extra = &described->objects[core->object_count];
        struct object *object = core_add_object(core, run->group, cursor_u32(in));
        *extra = (struct described_object){.id = cursor_u32(in), .description = run->description};
        const uint8_t *uuid = run->has_uuids ? cursor_take(in, UUID_SIZE) : NULL;
        if (uuid)
            core_set_uuid(object, uuid);
        extra->stream_offset = run->has_streams ? cursor_u32(in) : 0;
        extra->stream_size = run->has_streams ? cursor_u32(in) : 0;
        cursor_skip(in, has_trailer ? TRAILER_SIZE : 0);
        if (cursor_ok(in) && range_fits(offset, object->size, in->end)) {
            object_locate(object, offset);
            core->unsplit = (struct range){offset + object->size, in->end - offset - object->size};
        }
        offset += object->size;
    }
    cursor_seek(in, offset);
    return cursor_ok(in);
}

static bool read_run(struct core *core, struct cursor *in, struct object_run *run)
{
    struct bytes class_name = read_name(core, in);
    run->count = cursor_u32(in);
    if (!cursor_ok(in) || !core_group_named(core, class_name, &run->group, in->error) ||
        !read_description(core, in, run))
        return false;
    run->has_uuids = cursor_u32(in) != 0;
    run->has_streams = cursor_u32(in) != 0;
    return read_directory(core, in, run);
}

/* Any of the sizes from the object `first` on may be the wrong one. */
static void unlocate_last_run(struct core *core, size_t first)
{
    if (first == core->object_count)
        return;
    uint64_t start = core->objects[first].offset;
    core->unsplit = (struct range){start, core->content->size - start};
    core->why_unlocated = "no group follows its own, so a declared size may be wrong";
    for (size_t i = first; i < core->object_count; i++)
        core->objects[i].offset = UNLOCATED;
}

static bool read_runs(struct core *core, struct cursor *in)
{
    for (size_t last_run = 0;;) {
        core->unsplit = (struct range){cursor_offset(in), cursor_remaining(in)};
        cursor_align(in, 4);
        uint32_t header_size = cursor_u32(in);
        if (header_size == END_MARK)
            break;
        struct object_run run = {.payloads = cursor_offset(in) + header_size};
        bool looks_like_run = !cursor_ok(in) || run.payloads % PAYLOAD_ALIGNMENT == 0;
        size_t first = core->object_count;
        if (!read_run(core, in, &run)) {
            if (!looks_like_run && first == core->object_count)
                unlocate_last_run(core, last_run);
            return false;
        }
        last_run = first;
    }
    core->unsplit = (struct range){cursor_offset(in), cursor_remaining(in)};
    return cursor_remaining(in) == 0 || cursor_fail(in, "bytes follow the end marker");
}

bool core_179_read(struct core *core, struct cursor *in)
{
    if (!(core->described = memory_zeroed(1, sizeof *core->described)))
        return error_no_memory(in->error);
    core->why_unlocated = "its declared size passes the end of the file";
    bool is_whole = read_strings(core, in) && read_runs(core, in);
    if (is_whole || core->version != VERSION_OTHER_KILLZONE)
        return (described_index_ids(core) || error_no_memory(in->error)) &&
               core_assign_keys(core, in->error) && is_whole;
    /* 1.77 is undocumented, so it is accepted only if it parses as 1.79 without error. */
    core->generation = GENERATION_UNKNOWN;
    core->table_count = 0;
    core->header[0].name = NULL;
    core->unsplit = (struct range){0, core->content->size};
    if (is_format_error(in->error))
        error_prefix(in->error, "the layout of %s is undocumented, and that of 1.79 does not fit: ",
                     core->format);
    return false;
}
