/* What an object refers to, found by decoding its fields. */
#include "decima/fields/tails.h"
#include "decima/fields/values.h"
#include "decima/views/attributes.h"
#include "decima/views/object.h"
#include "decima/views/views.h"

struct reference_visit {
    const struct core *core;
    struct reference_sink *sink;
};

static void visit_reference(void *argument, const struct object_reference *found)
{
    const struct reference_visit *visit = argument;
    char key[KEY_SIZE];
    char storage[256];
    SCOPED(buffer_free) struct buffer file = buffer_over(storage, sizeof storage, SIZE_MAX);
    struct reference reference = {.id = found->text_id};
    if (found->target)
        reference = (struct reference){core_key_text(key, found->target),
                                       .type = group_of(visit->core, found->target)->name};
    else if (!found->text_id.data)
        reference.id = bytes_of(key, (size_t)(uuid_write(key, found->uuid) - key));
    if (found->path.size > 0) {
        buffer_append(&file, found->path.data, found->path.size);
        buffer_append_string(&file, ".core");
        reference.file = buffer_bytes(&file);
    }
    visit->sink->target(visit->sink, &reference);
}

static bool skip_object(struct decoder *decoder, const struct object *object,
                        const struct tail *tail)
{
    return decoder_check(decoder, object) &&
           (!tail || (tail_decode(tail, decoder) && decoder_expect_end(decoder)));
}

/* A dry run comes first, since bytes that do not fit the class could look like references. */
static bool visit_fields(struct decoder *decoder, const struct object *object)
{
    const struct group *group = group_of(decoder->core, object);
    if (!group->type || !decoder->core->choice.file_name)
        return false;
    const struct tail *tail = tail_of_group(decoder->core, group);
    decoder->on_reference = NULL;
    if (tail && (!tail->decode || !skip_object(decoder, object, tail)))
        tail = NULL;
    if (!tail && !skip_object(decoder, object, NULL))
        return false;
    decoder->on_reference = visit_reference;
    return skip_object(decoder, object, tail);
}

bool object_list_references(const struct subject *subject, struct reference_sink *sink,
                            struct error *error)
{
    (void)error; /* the object's JSON says why it does not decode */
    const struct core *core = core_of(subject);
    const struct object *object = object_of(subject);
    char key[KEY_SIZE];
    struct reference self = {core_key_text(key, object), .type = group_of(core, object)->name};
    if (!sink->self(sink, &self))
        return true;
    struct reference_visit visit = {core, sink};
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    decoder.on_reference = visit_reference;
    decoder.argument = &visit;
    if (!object_is_located(object))
        sink->is_incomplete = true;
    else if (core->generation == GENERATION_DESCRIBED)
        sink->is_incomplete = !attributes_visit_references(&decoder, object);
    else
        sink->is_incomplete = !visit_fields(&decoder, object);
    return true;
}
