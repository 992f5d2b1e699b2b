#include "nintendo/graphs/graph.h"

#include "format/document_errors.h"
#include "text/uuid.h"

void graph_free(struct graph *graph)
{
    key_set_free(&graph->node_keys);
}

struct bytes graph_string(struct graph *graph, uint32_t offset)
{
    const struct document *document = graph->document;
    uint64_t at = graph->strings + offset;
    if (at < document->file.size - document->tail_size)
        return document_string(document, at);
    format_error(&graph->bad_string, at, "a string is not within the file");
    error_remedy(&graph->bad_string, "such strings are shown as their offsets in the pool");
    return (struct bytes){0};
}

void graph_write_string(struct graph *graph, uint32_t offset)
{
    struct bytes text = graph_string(graph, offset);
    if (text.data)
        json_text(graph->json, text);
    else
        json_number(graph->json, offset);
}

void graph_write_key(struct graph *graph, struct key_set *keys, uint32_t offset)
{
    struct bytes text = graph_string(graph, offset);
    if (text.data)
        key_set_write(keys, graph->json, text);
    else
        key_set_write_number(keys, graph->json, offset);
}

void graph_put_bad_string(const struct graph *graph)
{
    if (graph->bad_string.code != 0 && document_ok(graph->document))
        document_put_error(graph->document, &graph->bad_string);
}

size_t graph_value_size(enum value_kind kind)
{
    return kind == KIND_VECTOR ? 12 : kind == KIND_POINTER ? 0 : 4;
}

void graph_write_value(struct graph *graph, struct cursor *in, enum value_kind kind)
{
    struct json *json = graph->json;
    if (kind == KIND_INT)
        json_number(json, cursor_signed(in, 4));
    else if (kind == KIND_UNSIGNED)
        json_number(json, cursor_u32(in));
    else if (kind == KIND_BOOL)
        json_bool(json, cursor_u32(in) != 0);
    else if (kind == KIND_FLOAT)
        json_float(json, cursor_f32(in));
    else if (kind == KIND_STRING)
        graph_write_string(graph, cursor_u32(in));
    else if (kind == KIND_VECTOR)
        document_write_vector(json, in, 3);
    else
        json_null(json);
}

void graph_read_nodes(struct graph *graph, uint64_t offset, uint32_t count, size_t size)
{
    size_t checked = document_count(graph->document, offset, count, size, "nodes");
    for (size_t i = 1; i <= checked; i++) {
        uint8_t guid[UUID_SIZE];
        char text[UUID_LENGTH];
        memcpy(guid, graph->document->file.data + offset + i * size - UUID_SIZE, UUID_SIZE);
        uuid_swap_guid(guid);
        uuid_write(text, guid);
        key_set_claim(&graph->node_keys, bytes_of(text, sizeof text));
    }
}
