/*
 *     for each kind     u16 count, u16 first entry, u16 offset of its values, u16 0
 *     for each entry    u32 with its name in bits 0-21, where it inherits from in 22-23, and with
 *                       bit 31 the index of a file in 24-30; in an AINB, then its note
 *     the values
 *     for each file     its path, three hashes
 */
#include "nintendo/graphs/blackboard.h"

#include "base/memory.h"

enum {
    HEADER_SIZE = 8,
    NAME_MASK = (1 << 22) - 1,
    INHERIT_SHIFT = 22,
    FILE_SHIFT = 24,
    FILE_MASK = 0x7F,
    FILE_SIZE = 16,
    COMPONENT_SHIFT = 26,
};

/* In the stored order. */
static const struct {
    enum value_kind kind;
    const char *key;
} kinds[] = {
    {KIND_STRING, "String"}, {KIND_INT, "S32"},      {KIND_UNSIGNED, "U32"},    {KIND_FLOAT, "F32"},
    {KIND_BOOL, "Bool"},     {KIND_VECTOR, "Vec3f"}, {KIND_POINTER, "VoidPtr"},
};

static size_t entry_size(const struct blackboard *blackboard)
{
    return blackboard->has_notes ? 8 : 4;
}

void blackboard_read(struct graph *graph, uint64_t offset, enum blackboard_layout layout)
{
    if (offset == 0)
        return;
    struct blackboard *blackboard = &graph->blackboard;
    bool has_unsigned = layout == BLACKBOARD_WITH_UNSIGNED;
    blackboard->has_notes = layout != BLACKBOARD_OF_ASB;
    uint64_t end = offset + (has_unsigned ? KIND_COUNT : KIND_COUNT - 1U) * HEADER_SIZE;
    for (size_t i = 0; i < KIND_COUNT; i++) {
        enum value_kind kind = kinds[i].kind;
        if (kind == KIND_UNSIGNED && !has_unsigned)
            continue;
        blackboard->kinds[kind].count = document_u16(graph->document, offset);
        blackboard->kinds[kind].entries = end;
        blackboard->kinds[kind].values = document_u16(graph->document, offset + 4);
        end += blackboard->kinds[kind].count * entry_size(blackboard);
        offset += HEADER_SIZE;
    }
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        blackboard->kinds[kind].values += end;
}

static void put_file(struct graph *graph, uint32_t index)
{
    const struct blackboard *blackboard = &graph->blackboard;
    uint64_t files = blackboard->kinds[KIND_VECTOR].values +
                     blackboard->kinds[KIND_VECTOR].count * graph_value_size(KIND_VECTOR);
    struct cursor in = document_at(graph->document, files + index * FILE_SIZE);
    graph_put_string(graph, "file", &in);
}

static void write_entry(struct graph *graph, enum value_kind kind, struct cursor *entries,
                        struct cursor *values)
{
    static const char *const ancestors[] = {"root", "parent", "none"};
    struct json *json = graph->json;
    uint32_t word = cursor_u32(entries);
    json_begin_object(json);
    json_key(json, "name");
    graph_write_string(graph, word & NAME_MASK);
    json_key(json, "value");
    graph_write_value(graph, values, kind);
    if (graph->blackboard.has_notes) {
        struct bytes note = graph_string(graph, cursor_u32(entries));
        if (note.size > 0)
            json_put_text(json, "note", note);
    }
    json_put_enum(json, "inherit", ancestors, COUNT_OF(ancestors), word >> INHERIT_SHIFT & 3);
    if (word >> 31)
        put_file(graph, word >> FILE_SHIFT & FILE_MASK);
    json_end_object(json);
}

void blackboard_put(struct graph *graph)
{
    struct document *document = graph->document;
    json_put_object(graph->json, "blackboard");
    for (size_t i = 0; i < KIND_COUNT; i++) {
        enum value_kind kind = kinds[i].kind;
        size_t count = graph->blackboard.kinds[kind].count;
        if (count == 0)
            continue;
        struct cursor entries = document_at(document, graph->blackboard.kinds[kind].entries);
        struct cursor values = document_at(document, graph->blackboard.kinds[kind].values);
        json_put_array(graph->json, kinds[i].key);
        for (size_t j = 0; j < count && document_ok(document); j++)
            write_entry(graph, kind, &entries, &values);
        json_end_array(graph->json);
    }
    json_end_object(graph->json);
}

void blackboard_write_name(struct graph *graph, enum value_kind kind, uint32_t flags)
{
    const struct blackboard *blackboard = &graph->blackboard;
    uint32_t index = flags & UINT16_MAX;
    uint32_t component = (flags & BLACKBOARD_COMPONENT_BITS) >> COMPONENT_SHIFT;
    if (component != 0)
        kind = KIND_VECTOR;
    uint64_t entry = blackboard->kinds[kind].entries + index * entry_size(blackboard);
    struct bytes name = {0};
    if (index < blackboard->kinds[kind].count)
        name = graph_string(graph, document_u32(graph->document, entry) & NAME_MASK);
    if (!name.data) {
        json_number(graph->json, index);
    } else if (component == 0) {
        json_text(graph->json, name);
    } else {
        SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
        buffer_append(&text, name.data, name.size);
        buffer_printf(&text, ".%c", "xyz"[component - 1]);
        json_text(graph->json, buffer_bytes(&text));
    }
}
