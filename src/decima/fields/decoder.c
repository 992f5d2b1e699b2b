#include "decima/fields/decoder.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/core/known_classes.h"
#include "decima/fields/shape.h"
#include "decima/fields/tails.h"
#include "decima/fields/values.h"

enum {
    FREE_STEPS = 1 << 16, /* classes may be empty, so bytes alone do not bound the work */
    STEPS_PER_BYTE = 16,
    MAX_EMPTY_ITEMS = 1 << 16,
};

void decoder_open(struct decoder *decoder, const struct core *core)
{
    decoder->core = core;
    decoder->json = NULL;
    decoder->on_string = NULL;
    decoder->on_reference = NULL;
    decoder->wide_text = buffer_empty(MAX_VIEW_SIZE);
    decoder->speech.language.size = 0;
    error_clear(&decoder->error);
    decoder->in = stream_cursor_open(&decoder->window, core->content, core->order, &decoder->error);
}

void decoder_close(struct decoder *decoder)
{
    buffer_free(&decoder->wide_text);
    stream_cursor_close(&decoder->window);
}

void decoder_start_unsized(struct decoder *decoder, const struct object *object, struct range room)
{
    const struct group *group = group_of(decoder->core, object);
    cursor_reset(decoder->in, room.offset, room.offset + room.size);
    decoder->database = group->database;
    decoder->game = group->database ? group->database->game : GAME_UNKNOWN;
    if (group->known)
        decoder->game = group->known->game;
    decoder->start = room.offset;
    decoder->knows_end = decoder->hit_unknown_layout = decoder->source.is_present = false;
    decoder->tail_count = decoder->steps = decoder->depth = 0;
    decoder->path[0] = '\0';
}

void decoder_start(struct decoder *decoder, const struct object *object)
{
    decoder_start_unsized(decoder, object, (struct range){object->offset, object->size});
    decoder->knows_end = true;
}

/* Called while a failure unwinds, so the innermost field comes first. Returns false. */
static bool prepend_to_path(struct decoder *decoder, const char *component)
{
    char path[2 * sizeof decoder->path];
    const char *dot = decoder->path[0] == '\0' || decoder->path[0] == '[' ? "" : ".";
    snprintf(path, sizeof path, "%.100s%s%s", component, dot, decoder->path);
    path[sizeof decoder->path - 1] = '\0';
    memcpy(decoder->path, path, strlen(path) + 1);
    return false;
}

static const struct field *const *fields_of(const struct decoder *decoder, const struct type *class)
{
    return class->fields[decoder->core->generation == GENERATION_ATOMS ? FIELDS_DECLARED
                                                                       : FIELDS_SORTED];
}

static bool skip_value(struct decoder *decoder, const struct type *type)
{
    struct json *json = decoder->json;
    decoder->json = NULL;
    bool is_skipped = decoder_read_value(decoder, type);
    decoder->json = json;
    return is_skipped;
}

static uint64_t peek_count(struct decoder *decoder, const struct type *type)
{
    uint64_t offset = cursor_offset(decoder->in);
    uint64_t count = type->kind == TYPE_ARRAY
                         ? values_read_count(decoder)
                         : cursor_unsigned(decoder->in, MIN(MAX(type->size, 1), 8));
    cursor_seek(decoder->in, offset);
    return count;
}

static bool decode_members(struct decoder *decoder, const struct type *class,
                           const struct field *hidden)
{
    const struct tail *tail =
        class->tail_class ? tail_find(decoder, class->tail_class->name) : NULL;
    const struct field *const *fields = fields_of(decoder, class);
    uint64_t tail_count = 0;
    for (size_t i = 0; i < class->field_count; i++) {
        const struct field *field = fields[i];
        if (tail && tail->counted_by && strcmp(field->name, tail->counted_by) == 0)
            tail_count = peek_count(decoder, field->type);
        if (decoder->json && field != hidden)
            json_key_quoted(decoder->json, field->key);
        if (!(field != hidden ? decoder_read_value(decoder, field->type)
                              : skip_value(decoder, field->type)))
            return prepend_to_path(decoder, field->name);
    }
    decoder->tail_count = tail_count;
    return true;
}

bool decoder_read_fields(struct decoder *decoder, const struct type *class)
{
    return decode_members(decoder, class, class->uuid_field);
}

bool decoder_read_tail(struct decoder *decoder, const struct type *class)
{
    const struct tail *tail = tail_find(decoder, class->tail_class->name);
    if (!tail) {
        decoder->hit_unknown_layout = true;
        cursor_fail(decoder->in, "the trailing binary of %s has no known layout",
                    class->tail_class->name);
    }
    return (tail && tail_decode(tail, decoder)) || prepend_to_path(decoder, "extra");
}

static bool decode_class(struct decoder *decoder, const struct type *class)
{
    struct json *json = decoder->json;
    if (json && class->is_vector)
        json_begin_line_object(json);
    else if (json)
        json_begin_object(json);
    if (!decode_members(decoder, class, NULL))
        return false;
    if (class->tail_class) {
        tail_begin(decoder, "extra");
        if (!decoder_read_tail(decoder, class))
            return false;
        tail_end(decoder);
    }
    if (json)
        json_end_object(json);
    return true;
}

static size_t read_item_count(struct decoder *decoder, const struct type *item)
{
    uint32_t count = values_read_count(decoder);
    bool may_be_empty =
        item->kind == TYPE_CLASS && count <= MAX_EMPTY_ITEMS && item->field_count == 0;
    return may_be_empty ? count : cursor_count(decoder->in, count, item->size, "elements");
}

static bool decode_array(struct decoder *decoder, const struct type *array)
{
    const struct type *item = array->item;
    struct json *json = decoder->json;
    size_t count = read_item_count(decoder, item);
    if (array->kind == TYPE_ARRAY && !json && item->size > 0) {
        cursor_skip(decoder->in, (uint64_t)count * item->size);
        return true;
    }
    if (array->kind == TYPE_ARRAY && json && item->kind == TYPE_UNSIGNED && item->size == 1) {
        json_byte_array_from(json, decoder->in, count);
        return true;
    }
    if (json)
        json_begin_array(json);
    for (size_t i = 0; i < count; i++) {
        if (array->kind == TYPE_HASHED_ARRAY)
            cursor_skip(decoder->in, 4); /* the key's hash */
        if (!decoder_read_value(decoder, item)) {
            char component[24];
            snprintf(component, sizeof component, "[%zu]", i);
            return prepend_to_path(decoder, component);
        }
    }
    if (json)
        json_end_array(json);
    return true;
}

static bool decode_compound(struct decoder *decoder, const struct type *type)
{
    if (decoder->depth == MAX_VALUE_DEPTH)
        return cursor_fail(decoder->in, "values are nested past the limit of %d", MAX_VALUE_DEPTH);
    if (++decoder->steps >
        FREE_STEPS + STEPS_PER_BYTE * (cursor_offset(decoder->in) - decoder->start))
        return cursor_fail(decoder->in, "there are far more values than bytes");
    if (decoder->json && !json_ok(decoder->json))
        return cursor_fail(decoder->in, "the JSON would pass the limit of %zu MiB",
                           MAX_VIEW_SIZE / MIB);
    decoder->depth++;
    bool is_decoded =
        type->kind == TYPE_CLASS ? decode_class(decoder, type) : decode_array(decoder, type);
    decoder->depth--;
    return is_decoded;
}

bool decoder_read_value(struct decoder *decoder, const struct type *type)
{
    if (type->kind >= TYPE_ARRAY)
        return decode_compound(decoder, type) && cursor_ok(decoder->in);
    values_decode_scalar(decoder, type);
    return cursor_ok(decoder->in);
}

bool decoder_expect_end(struct decoder *decoder)
{
    uint64_t left = cursor_remaining(decoder->in);
    return left == 0 ? cursor_ok(decoder->in)
                     : cursor_fail(decoder->in, "%" PRIu64 " bytes are left over", left);
}

bool decoder_check(struct decoder *decoder, const struct object *object)
{
    const struct type *class = group_of(decoder->core, object)->type;
    decoder_start(decoder, object);
    return decoder_read_fields(decoder, class) &&
           (class->tail_class || decoder_expect_end(decoder));
}

const struct type *decoder_seek_field(struct decoder *decoder, const struct type *class,
                                      const char *name)
{
    const struct field *const *fields = fields_of(decoder, class);
    size_t position = 0;
    while (position < class->field_count && strcmp(fields[position]->name, name) != 0)
        position++;
    if (position == class->field_count)
        return NULL;
    for (size_t i = 0; i < position; i++) {
        if (!skip_value(decoder, fields[i]->type))
            return NULL;
    }
    return fields[position]->type;
}

const struct type *decoder_open_field(struct decoder *decoder, const struct object *object,
                                      const char *name)
{
    const struct type *class = group_of(decoder->core, object)->type;
    if (!class || !object_is_located(object) || !decoder->core->choice.file_name)
        return NULL;
    decoder_start(decoder, object);
    return decoder_seek_field(decoder, class, name);
}

bool decoder_seek_tail(struct decoder *decoder, const struct object *object)
{
    const struct group *group = group_of(decoder->core, object);
    struct json *json = decoder->json;
    decoder_start(decoder, object);
    decoder->json = NULL;
    bool is_found =
        group->type
            ? decoder->core->choice.file_name && decoder_read_fields(decoder, group->type)
            : group->known && group->known->fields && shape_skip(decoder, group->known->fields);
    decoder->json = json;
    return is_found;
}

struct error decoder_fault(const struct decoder *decoder)
{
    struct error shown = decoder->error;
    shown.offset = NO_OFFSET;
    error_prefix(
        &shown, "%s%s%soffset %" PRIu64 " of the payload: ", decoder->path[0] ? "field " : "",
        decoder->path, decoder->path[0] ? ", " : "", cursor_offset(decoder->in) - decoder->start);
    return shown;
}
