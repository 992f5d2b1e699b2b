#include <stdio.h>

#include "decima/fields/tails.h"
#include "decima/fields/text.h"
#include "decima/views/attributes.h"
#include "decima/views/object.h"
#include "decima/views/titles.h"
#include "decima/views/views.h"

/* If the tail does not decode, only its size is written. The fields are kept. */
static void write_extra(struct decoder *decoder, const struct tail *tail,
                        struct view_status *status)
{
    struct json *json = decoder->json;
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
        status->fault = decoder_fault(decoder);
    }
}

static void write_fields(struct decoder *decoder, const struct object *object,
                         struct view_status *status)
{
    struct json *json = decoder->json;
    const struct core *core = decoder->core;
    struct json_mark mark = json_mark(json);
    json_put_object(json, "fields");
    bool is_decoded = decoder_check(decoder, object);
    json_end_object(json);
    status->is_undecoded = !is_decoded || !core->choice.file_name;
    if (!status->is_undecoded) {
        write_extra(decoder, tail_of_group(core, group_of(core, object)), status);
        return;
    }
    json_rewind(json, &mark);
    json_put_number(json, "size", object->size);
    if (!is_decoded)
        status->fault = decoder_fault(decoder);
}

static void write_undecoded(struct decoder *decoder, const struct object *object,
                            struct view_status *status)
{
    const struct group *group = group_of(decoder->core, object);
    struct bytes name = titles_leading_name(decoder, object);
    if (name.size > 0)
        json_put_text(decoder->json, "name", name);
    json_put_number(decoder->json, "size", object->size);
    if (text_is_in_group(decoder->core, group) && decoder_seek_tail(decoder, object))
        write_extra(decoder, tail_of_group(decoder->core, group), status);
}

static void write_content(struct decoder *decoder, const struct object *object,
                          struct view_status *status)
{
    const struct core *core = decoder->core;
    status->is_undecoded = true;
    if (!object_is_located(object)) {
        json_put_number(decoder->json, "size", object->size);
        format_error(&status->fault, NO_OFFSET, "it cannot be located: %s", core->why_unlocated);
        error_remedy(&status->fault, "see ERROR.txt");
    } else if (core->generation == GENERATION_DESCRIBED) {
        status->is_undecoded = !attributes_write_values(decoder, object);
        if (!cursor_ok(decoder->in))
            status->fault = decoder_fault(decoder);
    } else if (group_of(core, object)->type) {
        write_fields(decoder, object, status);
    } else {
        write_undecoded(decoder, object, status);
    }
}

bool object_write(const struct subject *subject, struct json *json, struct error *error)
{
    (void)error; /* a fault goes into the JSON, beside what is known of the object */
    const struct core *core = core_of(subject);
    const struct object *object = object_of(subject);
    struct view_status own_status;
    struct view_status *status = subject->status ? subject->status : &own_status;
    error_clear(&status->fault);
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    decoder.json = json;
    json_begin_object(json);
    json_put_text(json, "type", group_of(core, object)->name);
    char key[KEY_SIZE];
    json_put_text(json, "id", core_key_text(key, object));
    write_content(&decoder, object, status);
    char text[ERROR_TEXT_SIZE];
    if (status->fault.code != 0)
        json_put_string(json, "error", error_describe(&status->fault, text));
    json_end_object(json);
    return true;
}

struct range object_payload(const struct subject *subject)
{
    return (struct range){object_of(subject)->offset, object_of(subject)->size};
}
