#include <stdio.h>

#include "decima/fields/tails.h"
#include "decima/fields/text.h"
#include "decima/views/attributes.h"
#include "decima/views/object.h"
#include "decima/views/titles.h"
#include "decima/views/views.h"

static void put_failure(struct json *json, struct decoder *decoder)
{
    char text[ERROR_TEXT_SIZE];
    json_put_string(json, "error", decoder_explain(decoder, text));
}

/* A tail that does not decode falls back to its size, and leaves the fields standing. */
static void write_extra(struct decoder *decoder, struct json *json, const struct tail *tail)
{
    uint64_t size = cursor_remaining(decoder->in);
    bool is_decodable = tail && tail->decode;
    if (size == 0 && !is_decodable)
        return;
    json_put_object(json, "extra");
    struct json_mark mark = json_mark(json);
    bool is_decoded = is_decodable && tail_decode(tail, decoder) && decoder_expect_end(decoder);
    if (!is_decoded) {
        json_rewind(json, &mark);
        json_put_number(json, "size", (int64_t)size);
    }
    json_end_object(json);
    if (is_decodable && !is_decoded) {
        snprintf(decoder->path, sizeof decoder->path, "extra");
        put_failure(json, decoder);
    }
}

static void write_fields(struct decoder *decoder, struct json *json, const struct object *object)
{
    const struct core *core = decoder->core;
    const struct group *group = group_of(core, object);
    struct json_mark mark = json_mark(json);
    decoder_start(decoder, object);
    json_put_object(json, "fields");
    bool is_decoded = decoder_read_fields(decoder, group->type) &&
                      (group->type->tail_class || decoder_expect_end(decoder));
    json_end_object(json);
    if (is_decoded && core->choice.file_name) {
        write_extra(decoder, json, tail_of_group(core, group));
        return;
    }
    json_rewind(json, &mark);
    json_put_number(json, "size", object->size);
    if (!is_decoded)
        put_failure(json, decoder);
}

static void write_undecoded(struct decoder *decoder, struct json *json, const struct object *object)
{
    const struct group *group = group_of(decoder->core, object);
    struct bytes name = titles_leading_name(decoder, object);
    if (name.size > 0)
        json_put_text(json, "name", name);
    json_put_number(json, "size", object->size);
    if (text_is_in_group(decoder->core, group) && decoder_seek_tail(decoder, object))
        write_extra(decoder, json, tail_of_group(decoder->core, group));
}

static void write_unlocated(struct json *json, const struct core *core, const struct object *object)
{
    char text[ERROR_TEXT_SIZE];
    snprintf(text, sizeof text, "it cannot be located: %s; see ERROR.txt", core->why_unlocated);
    json_put_number(json, "size", object->size);
    json_put_string(json, "error", text);
}

bool object_write(const struct subject *subject, struct json *json, struct error *error)
{
    (void)error; /* damage is told within the JSON, beside what is known of the object */
    const struct core *core = core_of(subject);
    const struct object *object = object_of(subject);
    struct error fault;
    error_clear(&fault);
    struct decoder decoder;
    decoder_open(&decoder, core, &fault);
    decoder.json = json;
    json_begin_object(json);
    json_put_text(json, "type", group_of(core, object)->name);
    json_put_key(json, "id", object);
    if (!object_is_located(object))
        write_unlocated(json, core, object);
    else if (core->generation == GENERATION_DESCRIBED)
        attributes_write_values(&decoder, object);
    else if (group_of(core, object)->type)
        write_fields(&decoder, json, object);
    else
        write_undecoded(&decoder, json, object);
    json_end_object(json);
    decoder_close(&decoder);
    return true;
}

struct range object_payload(const struct subject *subject)
{
    return (struct range){object_of(subject)->offset, object_of(subject)->size};
}
