/* KEY.glb: a mesh of Horizon or Death Stranding, with its parts at their finest level of detail. */
#ifndef DECIMA_MODELS_SCENE_H
#define DECIMA_MODELS_SCENE_H

#include "decima/core/core.h"
#include "format/reader.h"

bool scene_is_in_group(const struct core *core, const struct group *group);

/* There is always a file. What cannot be read is left out, and named in its notes. */
struct stream *scene_open_glb(const struct subject *subject, struct error *error);

#endif
