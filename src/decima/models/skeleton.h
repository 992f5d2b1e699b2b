/* The skeletons of skinned meshes. A joint's place is known only from the meshes that bind it. */
#ifndef DECIMA_MODELS_SKELETON_H
#define DECIMA_MODELS_SKELETON_H

#include "decima/models/value.h"
#include "media/model/model.h"

/* A static or skinned mesh, as a part of a model. */
struct part {
    struct value mesh;
    struct transform transform;
    /* Set by skeleton_add_all. */
    struct value skeleton;
    struct skin skin; /* but for its count of influences */
};

/* Adds each skeleton once. The parts of one that is missing or damaged get no bones. */
void skeleton_add_all(struct model *model, struct part *parts, size_t count);

#endif
