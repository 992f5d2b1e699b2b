/* Which objects have pictures or sound, and under what names. */
#ifndef DECIMA_MEDIA_MEDIA_H
#define DECIMA_MEDIA_MEDIA_H

#include "decima/core/core.h"

/* All the views of a located object whose class may have media; else NULL. */
const struct view *media_views_of(const struct core *core, const struct object *object);

#endif
