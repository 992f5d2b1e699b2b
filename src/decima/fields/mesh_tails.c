#include "decima/fields/mesh_tails.h"

#include "decima/fields/tails.h"

enum {
    HASH_SIZE = 16,
    MIN_VERTEX_STREAM_SIZE = 28,
};

static void read_data(struct decoder *decoder, bool is_streamed, uint64_t size,
                      struct mesh_data *data)
{
    tail_bytes(decoder, "hash", HASH_SIZE);
    *data = (struct mesh_data){{cursor_offset(decoder->in), size}, is_streamed};
    if (!is_streamed)
        tail_bytes(decoder, "data", size);
    else if (decoder->game == GAME_HORIZON)
        data->source = tail_source(decoder, "stream", size);
}

struct vertex_array tail_read_vertex_array(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    struct vertex_array array = {(uint32_t)tail_number(decoder, "count", 4)};
    array.stream_count = cursor_count(in, cursor_u32(in), MIN_VERTEX_STREAM_SIZE, "vertex streams");
    array.is_streamed = tail_number(decoder, "streamed", 1) != 0;
    return array;
}

void tail_read_vertex_stream(struct decoder *decoder, const struct vertex_array *array,
                             struct vertex_stream *stream)
{
    tail_begin(decoder, NULL);
    tail_number(decoder, "flags", 4);
    stream->stride = (uint32_t)tail_number(decoder, "stride", 4);
    stream->elements.size = (uint64_t)cursor_u32(decoder->in) * VERTEX_ELEMENT_SIZE;
    stream->elements.offset = cursor_offset(decoder->in);
    tail_bytes(decoder, "elements", stream->elements.size);
    read_data(decoder, array->is_streamed, (uint64_t)array->count * stream->stride, &stream->data);
    tail_end(decoder);
}

void tail_read_index_array(struct decoder *decoder, struct index_array *array)
{
    *array = (struct index_array){(uint32_t)tail_number(decoder, "count", 4)};
    if (array->count == 0 && cursor_remaining(decoder->in) == 0)
        return;
    tail_number(decoder, "flags", 4);
    array->width = tail_number(decoder, "format", 4) != 0 ? 4 : 2;
    bool is_streamed = tail_number(decoder, "streamed", 4) != 0;
    read_data(decoder, is_streamed, (uint64_t)array->count * array->width, &array->data);
}
