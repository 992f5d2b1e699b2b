/*
 * RTTIBinaryVersion 2 (Horizon Zero Dawn, Death Stranding) has no header. It is frames up to the
 * end of the file, little-endian: u64 type id, u32 size, the payload.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "decima/core/known_classes.h"
#include "decima/fields/tails.h"
#include "decima/fields/text.h"
#include "decima/versions/detect.h"
#include "decima/versions/pick_database.h"
#include "format/formats.h"
#include "text/text.h"

#define MAX_LIKELY_PAYLOAD (16 * MIB)

static bool find_group(struct core *core, uint64_t type_id, uint32_t *group, struct error *error)
{
    uint8_t id[8];
    char digits[2 * sizeof id];
    store_u64(id, type_id, ORDER_BIG);
    text_write_hex(digits, id, sizeof id);
    size_t known = core->group_count;
    if (!core_group_named(core, bytes_of(digits, sizeof digits), group, error))
        return false;
    if (*group == known) {
        core->groups[known].type_id = type_id;
        core->groups[known].known = known_class_find(type_id);
    }
    return true;
}

static bool is_known_or_seen(const struct core *core, uint64_t type_id)
{
    bool is_found = known_class_find(type_id) != NULL;
    for (size_t i = 0; !is_found && i < core->group_count; i++)
        is_found = core->groups[i].type_id == type_id;
    return is_found;
}

/*
 * Stops at the first frame that does not fit. If its header is implausible too, the previous
 * frame's size may be wrong, and `is_last_suspect` is set.
 */
static bool read_frames(struct core *core, struct cursor *in, bool *is_last_suspect)
{
    while (cursor_remaining(in) > 0) {
        uint64_t start = cursor_offset(in);
        uint64_t type_id = cursor_u64(in);
        uint32_t size = cursor_u32(in);
        if (cursor_ok(in) && (size < UUID_SIZE || size > cursor_remaining(in))) {
            *is_last_suspect =
                !is_known_or_seen(core, type_id) && (size < UUID_SIZE || size > MAX_LIKELY_PAYLOAD);
            return format_error(in->error, start,
                                "a frame declares %" PRIu32 " bytes, where %d to %" PRIu64
                                " would fit",
                                size, UUID_SIZE, cursor_remaining(in));
        }
        uint32_t group;
        const uint8_t *leading = cursor_take(in, UUID_SIZE);
        if (!leading || !core_reserve(core, 1, start, in->error) ||
            !find_group(core, type_id, &group, in->error))
            return false;
        struct object *object = core_add_object(core, group, size);
        object_locate(object, start + FRAME_HEADER_SIZE);
        core_set_uuid(object, leading);
        cursor_skip(in, size - UUID_SIZE);
        core->unsplit = (struct range){cursor_offset(in), cursor_remaining(in)};
    }
    return cursor_ok(in);
}

/* The leading bytes are the UUID only for a class that is known to start with it. */
static void find_uuid(struct decoder *decoder, struct object *object)
{
    const struct group *group = group_of(decoder->core, object);
    const struct type *class = group->type;
    if (class ? class->fields[FIELDS_SORTED][0] == class->uuid_field
              : group->known && group->known->uuid_offset == 0)
        return;
    object->has_uuid = false;
    if (!class && !group->known)
        return;
    decoder_start(decoder, object);
    if (class)
        decoder_seek_field(decoder, class, class->uuid_field->name);
    else
        cursor_skip(decoder->in, group->known->uuid_offset);
    const uint8_t *uuid = cursor_take(decoder->in, UUID_SIZE);
    if (uuid)
        core_set_uuid(object, uuid);
}

static bool fills_its_frame(struct decoder *decoder, const struct object *object)
{
    const struct group *group = group_of(decoder->core, object);
    const struct tail *tail = tail_of_group(decoder->core, group);
    if (!tail && (!group->type || group->type->tail_class))
        return false;
    return decoder_seek_tail(decoder, object) && (!tail || tail_decode(tail, decoder)) &&
           decoder_expect_end(decoder);
}

static void check_last_frame(struct core *core, struct decoder *decoder)
{
    struct object *last = &core->objects[core->object_count - 1];
    if (fills_its_frame(decoder, last))
        return;
    uint64_t start = (uint64_t)last->offset - FRAME_HEADER_SIZE;
    core->unsplit = (struct range){start, core->content->size - start};
    core->why_unlocated = "no frame follows it, so its declared size may be wrong";
    last->offset = UNLOCATED;
}

static bool name_groups(struct core *core)
{
    bool is_any_known = false;
    for (struct group *group = core->groups; group < groups_end(core); group++) {
        if (group->type || group->known)
            group->name = bytes_of_string(group->type ? group->type->name : group->known->name);
        is_any_known |= group->type || group->known;
    }
    return is_any_known;
}

static void inspect_objects(struct core *core, bool is_last_suspect)
{
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    for (size_t i = 0; i < core->object_count; i++) {
        find_uuid(&decoder, &core->objects[i]);
        core->languages |= text_languages(&decoder, &core->objects[i]);
    }
    if (is_last_suspect)
        check_last_frame(core, &decoder);
}

bool horizon_core_read(struct core *core, struct cursor *in, struct context *context)
{
    bool is_last_suspect = false;
    bool is_whole = read_frames(core, in, &is_last_suspect);
    core->generation = GENERATION_FRAMES;
    pick_databases_by_id(core, context);
    if (!name_groups(core) && !is_whole && core->object_count < 2) {
        core->generation = GENERATION_UNKNOWN;
        core->unsplit = (struct range){0, core->content->size};
        if (is_format_error(in->error))
            error_prefix(in->error, "it has no known magic, and is not Horizon's frames either: ");
        return false;
    }
    snprintf(core->format, sizeof core->format, "RTTIBinaryVersion 2");
    inspect_objects(core, is_last_suspect && core->object_count > 0);
    return core_assign_keys(core, in->error) && is_whole;
}
