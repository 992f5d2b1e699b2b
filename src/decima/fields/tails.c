#include "decima/fields/tails.h"

#include <stdio.h>

#include "base/memory.h"
#include "decima/core/known_classes.h"
#include "decima/core/location.h"
#include "decima/fields/shape.h"

static const struct tail *find(const struct core *core, enum game game, const char *class_name)
{
    const struct tail *tail =
        core->generation == GENERATION_ATOMS ? killzone_atom_tails : killzone_inline_tails;
    if (core->generation == GENERATION_FRAMES)
        tail = horizon_tails;
    for (; tail->class_name; tail++) {
        if ((tail->game == GAME_UNKNOWN || tail->game == game) &&
            strcmp(tail->class_name, class_name) == 0)
            return tail->is_ps3_only && core->version != VERSION_KILLZONE_3 ? NULL : tail;
    }
    return NULL;
}

const struct tail *tail_find(const struct decoder *decoder, const char *class_name)
{
    const struct tail *tail = find(decoder->core, decoder->game, class_name);
    return tail && tail->needs_end && (!decoder->knows_end || decoder->depth > 0) ? NULL : tail;
}

const struct tail *tail_of_group(const struct core *core, const struct group *group)
{
    if (group->known && group->known->fields)
        return find(core, group->known->game, group->known->name);
    if (!group->type || !group->type->tail_class || !core->choice.file_name)
        return NULL;
    return find(core, group->known ? group->known->game : group->database->game,
                group->type->tail_class->name);
}

bool tail_decode(const struct tail *tail, struct decoder *decoder)
{
    if (tail->decode) {
        tail->decode(decoder);
        return cursor_ok(decoder->in);
    }
    struct json *json = decoder->json;
    uint64_t start = cursor_offset(decoder->in);
    decoder->json = NULL;
    if (tail->skip)
        tail->skip(decoder);
    else
        shape_skip(decoder, tail->shape);
    decoder->json = json;
    if (json)
        json_put_number(json, "size", (int64_t)(cursor_offset(decoder->in) - start));
    return cursor_ok(decoder->in);
}

uint64_t tail_number(struct decoder *decoder, const char *key, unsigned width)
{
    uint64_t value = cursor_unsigned(decoder->in, width);
    if (decoder->json) {
        json_key(decoder->json, key);
        if (width == 8)
            json_uint64(decoder->json, value);
        else
            json_number(decoder->json, (int64_t)value);
    }
    return value;
}

void tail_bytes(struct decoder *decoder, const char *key, uint64_t size)
{
    if (!decoder->json) {
        cursor_skip(decoder->in, size);
        return;
    }
    json_key(decoder->json, key);
    json_byte_array_from(decoder->json, decoder->in, size);
}

void tail_begin(struct decoder *decoder, const char *key)
{
    if (decoder->json && key)
        json_key(decoder->json, key);
    if (decoder->json)
        json_begin_object(decoder->json);
}

void tail_end(struct decoder *decoder)
{
    if (decoder->json)
        json_end_object(decoder->json);
}

static void set_source_path(const struct decoder *decoder, struct bytes location,
                            struct data_source *source)
{
    struct bytes stem = path_of_location(location);
    const char *extension = decoder->game == GAME_DEATH_STRANDING ? ".core.stream" : "";
    int length = (int)MIN(stem.size, sizeof source->path);
    source->is_present = length > 0 && snprintf(source->path, sizeof source->path, "%.*s%s", length,
                                                stem.data, extension) < (int)sizeof source->path;
}

struct data_source tail_source(struct decoder *decoder, const char *key, uint64_t data_size)
{
    struct data_source source;
    source.data_size = data_size;
    tail_begin(decoder, key);
    struct bytes location = cursor_text(decoder->in, cursor_u32(decoder->in));
    set_source_path(decoder, location, &source);
    if (decoder->json)
        json_put_text(decoder->json, "location", location);
    unsigned width = 8;
    if (decoder->game == GAME_DEATH_STRANDING) {
        static const struct type uuid = {.kind = TYPE_UUID};
        if (decoder->json)
            json_key(decoder->json, "owner");
        decoder_read_value(decoder, &uuid);
        tail_number(decoder, "channel", 4);
        width = 4;
    }
    source.range.offset = tail_number(decoder, "offset", width);
    source.range.size = tail_number(decoder, "length", width);
    tail_end(decoder);
    if (source.range.size == 0 && decoder->core->generation != GENERATION_FRAMES)
        source.is_present = false;
    if (!decoder->source.is_present)
        decoder->source = source;
    return source;
}

void tail_pose(struct decoder *decoder)
{
    bool is_present = cursor_u8(decoder->in) != 0;
    if (decoder->json)
        json_put_bool(decoder->json, "present", is_present);
    if (!is_present)
        return;
    uint64_t joints = tail_number(decoder, "joint_count", 4);
    tail_bytes(decoder, "transforms", joints * 48);
    tail_bytes(decoder, "matrices", joints * 64);
    tail_bytes(decoder, "values", (uint64_t)cursor_u32(decoder->in) * 4);
}
