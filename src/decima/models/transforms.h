/* The engine's classes for transforms. */
#ifndef DECIMA_MODELS_TRANSFORMS_H
#define DECIMA_MODELS_TRANSFORMS_H

#include "decima/models/value.h"
#include "media/model/transform.h"

/* Of a Mat44, a Mat34 or a WorldTransform. Anything else gives the identity. */
struct transform transform_of_value(struct value value);

#endif
