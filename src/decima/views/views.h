/* The files of a core's folder. The subject's state is the struct core. */
#ifndef DECIMA_VIEWS_VIEWS_H
#define DECIMA_VIEWS_VIEWS_H

#include "decima/core/core.h"

bool write_core_info(const struct subject *subject, struct json *json, struct error *error);

/* The item is a group. */
bool write_group(const struct subject *subject, struct json *json, struct error *error);

/* The views that an object has; their item is its number. */
const struct view *views_of_object(const struct core *core, const struct object *object);

/* Add `strings/` and `dialogue/` if the core has any. */
void add_string_tables(const struct core *core, struct catalog *catalog);
void add_dialogue(const struct core *core, struct catalog *catalog);  /* from Horizon on */
void add_subtitles(const struct core *core, struct catalog *catalog); /* before Horizon */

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

static inline void json_put_key(struct json *json, const char *name, const struct object *object)
{
    char key[KEY_SIZE];
    json_put_text(json, name, bytes_of(key, (size_t)(key_write(key, object) - key)));
}

#endif
