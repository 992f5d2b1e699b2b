/* Finds the vertices and indices of a mesh's primitives, in its cores or in stream files. */
#ifndef DECIMA_MODELS_ARRAYS_H
#define DECIMA_MODELS_ARRAYS_H

#include "decima/models/value.h"
#include "media/model/model.h"

/* In Death Stranding one range holds all streamed arrays of a mesh, in the order of first use. */
struct arrays {
    struct model *model;
    struct stream *shared; /* kept by the model */
    struct string_set streamed;
    uint64_t *offsets; /* numbered like `streamed` */
    size_t capacity;
};

/* Errors go to the walk. Close it also on failure. */
bool arrays_open(struct arrays *arrays, struct model *model, struct value mesh);
void arrays_close(struct arrays *arrays);

/* Sets the counts, the attributes and the indices. The skin's bones must be set. */
bool arrays_describe(const struct arrays *arrays, struct value primitive, struct mesh *mesh);

#endif
