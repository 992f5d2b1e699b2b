/*
 * Readers for the tails of vertex and index arrays in Horizon and Death Stranding. The decoder must
 * be at the tail. They also write its JSON, if the decoder is writing.
 */
#ifndef DECIMA_FIELDS_MESH_TAILS_H
#define DECIMA_FIELDS_MESH_TAILS_H

#include "decima/fields/decoder.h"

enum {
    VERTEX_ELEMENT_SIZE = 4, /* u8 offset, storage, count of components, meaning */
};

/* Death Stranding's has no source even if it is streamed: the mesh has one for all its arrays. */
struct mesh_data {
    struct range range; /* in the core, unless it is streamed */
    bool is_streamed;
    struct data_source source;
};

struct vertex_array {
    uint32_t count;
    size_t stream_count;
    bool is_streamed;
};

struct vertex_stream {
    uint32_t stride;
    struct range elements;
    struct mesh_data data;
};

struct index_array {
    uint32_t count;
    unsigned width;
    struct mesh_data data;
};

/* Its streams follow. */
struct vertex_array tail_read_vertex_array(struct decoder *decoder);
void tail_read_vertex_stream(struct decoder *decoder, const struct vertex_array *array,
                             struct vertex_stream *stream);

void tail_read_index_array(struct decoder *decoder, struct index_array *array);

#endif
