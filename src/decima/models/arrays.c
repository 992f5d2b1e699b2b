#include "decima/models/arrays.h"

#include <inttypes.h>

#include "base/memory.h"
#include "decima/fields/mesh_tails.h"
#include "decima/fields/tails.h"
#include "decima/models/vertex_format.h"
#include "decima/views/streams.h"

#define VERTEX_CLASS "VertexArrayResource"
#define INDEX_CLASS "IndexArrayResource"

enum {
    RANGE_ALIGNMENT = 256,
};

static uint64_t streamed_size(const struct mesh_data *data)
{
    return data->is_streamed ? round_up(data->range.size, RANGE_ALIGNMENT) : 0;
}

static uint64_t measure_vertices(struct value object)
{
    uint64_t size = 0;
    if (!value_open_tail(object, VERTEX_CLASS))
        return 0;
    struct vertex_array array = tail_read_vertex_array(object.decoder);
    for (size_t i = 0; i < array.stream_count && cursor_ok(object.decoder->in); i++) {
        struct vertex_stream stream;
        tail_read_vertex_stream(object.decoder, &array, &stream);
        size += streamed_size(&stream.data);
    }
    return value_check(object) ? size : 0;
}

static bool read_index_array(struct value object, struct index_array *array)
{
    if (!value_open_tail(object, INDEX_CLASS))
        return false;
    tail_read_index_array(object.decoder, array);
    return value_check(object);
}

static uint64_t measure_indices(struct value object)
{
    struct index_array array;
    return read_index_array(object, &array) ? streamed_size(&array.data) : 0;
}

/* Gives the end of the ranges so far. */
static uint64_t place(struct arrays *arrays, struct value object, uint64_t size, uint64_t end)
{
    size_t count = arrays->streamed.count;
    if (size == 0)
        return end;
    uint32_t number = ARRAY_RESERVE(arrays->offsets, arrays->capacity, count + 1)
                          ? string_set_add(&arrays->streamed, value_identity(&object))
                          : STRING_SET_NONE;
    if (number == STRING_SET_NONE)
        error_no_memory(object.walk->error);
    if (number != count)
        return end;
    arrays->offsets[number] = end;
    return end + size;
}

/* The model keeps it. */
static struct stream *open_source(struct model *model, struct value owner,
                                  const struct data_source *source)
{
    struct walk *walk = owner.walk;
    SCOPED_STREAM struct stream *stream =
        source->is_present ? streams_open_source(walk->subject, source, walk->error) : NULL;
    if (!stream)
        value_fail(owner, "its stream file %s is missing" MERGE_ADVICE,
                   source->is_present ? source->path : "");
    return model_keep(model, stream);
}

bool arrays_open(struct arrays *arrays, struct model *model, struct value mesh)
{
    *arrays = (struct arrays){model};
    struct value_list primitives = value_list(mesh, "Primitives");
    uint64_t end = 0;
    for (struct value item;
         mesh.decoder->game == GAME_DEATH_STRANDING && value_next(&primitives, &item);) {
        struct value primitive = value_target(item);
        struct value vertices = value_follow(primitive, "VertexArray");
        end = place(arrays, vertices, measure_vertices(vertices), end);
        struct value indices = value_follow(primitive, "IndexArray");
        end = place(arrays, indices, measure_indices(indices), end);
    }
    if (end == 0 || !value_open_tail(mesh, mesh.type->name))
        return mesh.walk->error->code == 0;
    struct data_source source = tail_source(mesh.decoder, NULL, end);
    if (!value_check(mesh))
        return false;
    if (source.range.size != end && source.range.size != 0)
        return value_fail(mesh, "its arrays take %" PRIu64 " bytes, but its source has %" PRIu64,
                          end, source.range.size);
    arrays->shared = open_source(model, mesh, &source);
    return arrays->shared != NULL;
}

void arrays_close(struct arrays *arrays)
{
    string_set_free(&arrays->streamed);
    free(arrays->offsets);
}

struct location {
    struct stream *stream;
    uint64_t offset;
};

/* `skipped` is the room that the earlier streams of the same array take. */
static struct location locate(const struct arrays *arrays, struct value object,
                              const struct mesh_data *data, uint64_t skipped)
{
    if (!data->is_streamed || data->range.size == 0)
        return (struct location){model_keep(arrays->model, object.decoder->core->content),
                                 data->range.offset};
    uint32_t number = string_set_find(&arrays->streamed, value_identity(&object));
    if (number != STRING_SET_NONE)
        return (struct location){arrays->shared, arrays->offsets[number] + skipped};
    /* In Horizon all streams of an array state the offset of the first. */
    struct data_source source = data->source;
    source.range = (struct range){source.range.offset + skipped, data->range.size};
    return (struct location){open_source(arrays->model, object, &source)};
}

static bool describe_vertices(const struct arrays *arrays, struct value object, struct mesh *mesh)
{
    struct decoder *decoder = object.decoder;
    if (!value_open_tail(object, VERTEX_CLASS))
        return false;
    struct vertex_array array = tail_read_vertex_array(decoder);
    struct vertex_format format = {decoder->game};
    uint64_t skipped = 0;
    for (size_t i = 0; i < array.stream_count && value_check(object); i++) {
        struct vertex_stream stream;
        tail_read_vertex_stream(decoder, &array, &stream);
        if (!cursor_ok(decoder->in))
            break;
        struct location at = locate(arrays, object, &stream.data, skipped);
        struct attribute place = {.stream = at.stream, at.offset, stream.stride};
        uint64_t next = cursor_offset(decoder->in);
        cursor_seek(decoder->in, stream.elements.offset);
        vertex_format_read(&format, decoder->in, stream.elements.size, &place);
        cursor_seek(decoder->in, next);
        uint64_t length = stream.data.source.range.size;
        skipped += decoder->game == GAME_HORIZON ? MAX(length, stream.data.range.size)
                                                 : streamed_size(&stream.data);
    }
    mesh->vertex_count = array.count;
    vertex_format_add_attributes(&format, mesh);
    return value_check(object);
}

bool arrays_describe(const struct arrays *arrays, struct value primitive, struct mesh *mesh)
{
    struct value indices = value_follow(primitive, "IndexArray");
    struct index_array array;
    if (!describe_vertices(arrays, value_follow(primitive, "VertexArray"), mesh) ||
        !read_index_array(indices, &array))
        return false;
    int64_t start = value_integer(primitive, "StartIndex");
    int64_t end = value_integer(primitive, "EndIndex");
    if (start < 0 || end < start || end > array.count)
        return value_fail(primitive, "its indices lie outside their array");
    struct location at = locate(arrays, indices, &array.data, 0);
    mesh->index_count = (uint32_t)(end - start);
    mesh->indices =
        (struct index_list){at.stream, at.offset + (uint64_t)start * array.width, array.width,
                            (uint32_t)value_integer(primitive, "IndexOffset")};
    return primitive.walk->error->code == 0;
}
