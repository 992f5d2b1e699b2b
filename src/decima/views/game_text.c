/* A core's localised text and its speakers, for the table of a whole game. */
#include "decima/fields/keyed_text.h"
#include "decima/fields/text.h"
#include "decima/views/views.h"

/* The other objects are still listed. */
static void note_damage(struct decoder *decoder, const struct object *object, struct error *error)
{
    char key[KEY_SIZE];
    struct bytes id = core_key_text(key, object);
    struct error fault = decoder_fault(decoder);
    format_error(error, NO_OFFSET, "the text %.*s cannot be read: %s", (int)id.size, id.data,
                 object_is_located(object) && decoder->error.code != 0 ? fault.cause
                                                                       : "its JSON says why");
}

bool game_text_list_core(const struct subject *subject, struct text_sink *sink, struct error *error)
{
    const struct core *core = core_of(subject);
    if (core->generation == GENERATION_UNKNOWN || !core->grouped)
        return true;
    struct error fault = {0};
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    for (const struct group *group = core->groups; group < groups_end(core); group++) {
        bool is_localised = text_is_in_group(core, group);
        bool is_keyed = keyed_text_is_in_group(core, group);
        for (size_t i = 0; (is_localised || is_keyed) && i < group->count; i++) {
            const struct object *object = group_object(core, group, i);
            if (is_localised ? !text_list(&decoder, object, sink)
                             : !object_is_located(object) || !decoder_check(&decoder, object))
                note_damage(&decoder, object, &fault);
        }
    }
    if (core->generation == GENERATION_FRAMES)
        dialogue_list_speakers(subject, sink);
    else if (core->choice.file_name && !subtitles_list_text(core, sink, error))
        return false;
    return fault.code == 0 || error_copy(error, &fault);
}
