/* Decodes a mesh into what glTF demands: Y up, unit normals, and weights that add up to 1. */
#ifndef MEDIA_MODEL_GEOMETRY_H
#define MEDIA_MODEL_GEOMETRY_H

#include "media/model/model.h"

/*
 * Joints become numbers among the model's bones. `has_stray_joints` is set if one is no bone; the
 * skin is then of no use. Free the geometry also on failure.
 */
bool geometry_decode(const struct model *model, const struct mesh *mesh, struct geometry *geometry,
                     bool *has_stray_joints, struct error *error);
void geometry_free(struct geometry *geometry);

/* From the game's axes to glTF's. */
struct transform model_upright(const struct model *model);

#endif
