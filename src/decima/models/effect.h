/* A render effect as a material, with the colour texture of its deferred techniques. */
#ifndef DECIMA_MODELS_EFFECT_H
#define DECIMA_MODELS_EFFECT_H

#include "decima/models/value.h"
#include "media/model/model.h"

/*
 * `reference` leads to an effect or to a shading group. Gives the number of its material, or NONE.
 * What is missing becomes a note. `added` has the effects so far, numbered like the materials.
 */
int32_t effect_add(struct string_set *added, struct model *model, struct value reference);

#endif
