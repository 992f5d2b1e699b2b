/* The elements of a vertex array's streams, as the attributes of a mesh. */
#ifndef DECIMA_MODELS_VERTEX_FORMAT_H
#define DECIMA_MODELS_VERTEX_FORMAT_H

#include "base/cursor.h"
#include "decima/types/database.h"
#include "media/model/model.h"

enum {
    MEANING_COUNT = 22,
};

/* Starts zeroed but for `game`. */
struct vertex_format {
    enum game game;
    struct attribute by_meaning[MEANING_COUNT]; /* a count of 0 if there is none */
};

/* Reads `size` bytes of elements. `place` has the stream, the offset and the stride of the data. */
void vertex_format_read(struct vertex_format *format, struct cursor *in, uint64_t size,
                        const struct attribute *place);

/* Also sets the count of influences, if the mesh's skin has bones. */
void vertex_format_add_attributes(const struct vertex_format *format, struct mesh *mesh);

#endif
