/* The JSON chunk of a glTF file. */
#ifndef MEDIA_MODEL_GLTF_JSON_H
#define MEDIA_MODEL_GLTF_JSON_H

#include "media/model/model.h"

/* What only a mesh's vertices tell. */
struct mesh_facts {
    float min[AXES], max[AXES];
    bool has_stray_joints;
};

/* `facts` has one for each mesh. With NULL, the text is at least as long as with any. */
void gltf_json_write(const struct model *model, const struct mesh_facts *facts, struct buffer *out);

#endif
