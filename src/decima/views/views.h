/* The files of a core's folder. The subject's state is the struct core. */
#ifndef DECIMA_VIEWS_VIEWS_H
#define DECIMA_VIEWS_VIEWS_H

#include "decima/core/core.h"
#include "format/game_text.h"

bool info_write(const struct subject *subject, struct json *json, struct error *error);

/* The item is a group. */
bool group_write(const struct subject *subject, struct json *json, struct error *error);

/* All the views of a located object whose class may have media; else NULL. */
const struct view *media_views_of(const struct core *core, const struct object *object);

/* Add `strings/` and `dialogue/` if the core has any. */
void strings_add_views(const struct core *core, struct catalog *catalog);
void dialogue_add_views(const struct core *core, struct catalog *catalog);  /* from Horizon on */
void subtitles_add_views(const struct core *core, struct catalog *catalog); /* before Horizon */

/* The core's text_source, and the parts of it that the dialogue's modules give. */
bool game_text_list_core(const struct subject *subject, struct text_sink *sink,
                         struct error *error);
void dialogue_list_speakers(const struct subject *subject, struct text_sink *sink);
bool subtitles_list_text(const struct core *core, struct text_sink *sink, struct error *error);

/* Whether its string tables are gathered from its objects, since the file stores none. */
bool strings_are_collected(const struct core *core);

static inline const struct core *core_of(const struct subject *subject)
{
    return subject->state;
}

static inline const struct object *object_of(const struct subject *subject)
{
    return &core_of(subject)->objects[subject->item];
}

#endif
