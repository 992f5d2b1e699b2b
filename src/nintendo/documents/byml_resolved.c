/*
 * An object of the view is made of layers, of which the first that has a key wins: the child's
 * object, the roots of its own chain of parents, and then what the outer object's lower layers have
 * under the same key. Arrays and scalars replace. Nothing is built; the layers are merged as they
 * are written.
 */
#include "nintendo/documents/byml_resolved.h"

#include <limits.h>

#include "base/memory.h"
#include "nintendo/documents/byml_parents.h"
#include "text/key_set.h"

#define PARENTS_KEY "$parents"

enum {
    MAX_LAYERS = 64,
};

/* A file, and those through whose $parent it was reached. */
struct lineage {
    struct byml_file *file;
    const struct lineage *child;
};

struct layer {
    const struct lineage *lineage;
    struct byml_value value;
};

struct entry_of_layer {
    struct bytes key;
    size_t rank; /* of its layer */
    struct byml_value value;
};

struct merged_object {
    struct layer layers[MAX_LAYERS];
    size_t layer_count;
    struct lineage lineages[MAX_LAYERS]; /* of the parents that it adds */
    size_t lineage_count;
    bool has_parents;
    struct key_set keys[MAX_LAYERS]; /* they hold the entries' keys */
    struct entry_of_layer *entries;
    size_t count, capacity;
    struct layer chosen[MAX_LAYERS]; /* for the key in hand */
};

struct resolver {
    struct byml_parents parents;
    struct document *document;
    unsigned depth;
};

static const struct byml *byml_of(const struct layer *layer)
{
    return &layer->lineage->file->writer.byml;
}

/* The entry's string if it is a $parent that names something. Any other is ordinary data. */
static struct bytes reference_of(const struct layer *layer, struct bytes key,
                                 struct byml_value value)
{
    return value.type == BYML_STRING && bytes_equal(key, bytes_of_string(BYML_PARENT_KEY))
               ? byml_string(byml_of(layer), value)
               : bytes_of("", 0);
}

static struct bytes find_reference(struct resolver *resolver, const struct layer *layer)
{
    struct bytes reference = bytes_of("", 0);
    const struct byml *byml = byml_of(layer);
    struct byml_node node = byml_node(byml, layer->value);
    for (size_t i = 0; reference.size == 0 && i < node.count && document_ok(resolver->document);
         i++) {
        char storage[BYML_KEY_TEXT_SIZE];
        struct bytes key = byml_key_text(byml, &node, i, storage);
        reference = reference_of(layer, key, byml_item(byml, &node, i));
        resolver->document->work += key.size + 1;
    }
    return reference;
}

static bool is_in_lineage(const struct lineage *lineage, const struct byml_file *file)
{
    while (lineage && lineage->file != file)
        lineage = lineage->child;
    return lineage != NULL;
}

static void write_parent(const struct resolver *resolver, struct bytes reference,
                         const struct byml_file *parent, const struct error *fault)
{
    const struct document *document = resolver->document;
    struct json *json = document->json;
    json_begin_line_object(json);
    json_put_text(json, "reference", reference);
    if (parent->node) {
        char storage[PATH_MAX];
        SCOPED(buffer_free) struct buffer path = buffer_over(storage, sizeof storage, SIZE_MAX);
        related_append_path(document->subject->context, parent->node, &path, document->error);
        buffer_check(&path, document->error);
        json_put_text(json, parent->location.is_in_base ? "base_file" : "file",
                      buffer_bytes(&path));
    }
    char text[ERROR_TEXT_SIZE];
    if (fault->code != 0)
        json_put_string(json, "error", error_describe(fault, text));
    json_end_object(json);
}

static void note_fault(const struct document *document, struct bytes reference,
                       const struct error *fault)
{
    struct view_status *status = document->subject->status;
    if (!status || status->fault.code != 0)
        return;
    char text[ERROR_TEXT_SIZE];
    format_error(&status->fault, NO_OFFSET, "its parent %.*s: %s",
                 (int)MIN(reference.size, ERROR_PART_SIZE), reference.data,
                 error_describe(fault, text));
}

/* Lists the parent of the layer at `rank` and, if it can be used, puts it directly below. */
static void add_parent(struct resolver *resolver, struct merged_object *object, size_t rank,
                       struct bytes reference)
{
    const struct lineage *child = object->layers[rank].lineage;
    struct byml_file *parent = byml_parents_get(&resolver->parents, child->file, reference);
    if (!parent)
        return;
    struct error fault = parent->fault;
    if (is_in_lineage(child, parent))
        format_error(&fault, NO_OFFSET, "circular: it inherits from itself");
    else if (object->layer_count == MAX_LAYERS)
        format_error(&fault, NO_OFFSET, "left out: the chain passes the limit of %d", MAX_LAYERS);

    if (!object->has_parents)
        json_put_array(resolver->document->json, PARENTS_KEY);
    object->has_parents = true;
    write_parent(resolver, reference, parent, &fault);
    if (fault.code != 0) {
        note_fault(resolver->document, reference, &fault);
        return;
    }
    struct lineage *lineage = &object->lineages[object->lineage_count++];
    *lineage = (struct lineage){parent, child};
    struct layer *below = &object->layers[rank + 1];
    memmove(below + 1, below, (object->layer_count++ - rank - 1) * sizeof *below);
    *below = (struct layer){lineage, parent->writer.byml.root};
}

static void add_parents(struct resolver *resolver, struct merged_object *object)
{
    for (size_t rank = 0; rank < object->layer_count; rank++) {
        struct bytes reference = find_reference(resolver, &object->layers[rank]);
        if (reference.size > 0)
            add_parent(resolver, object, rank, reference);
    }
    if (object->has_parents)
        json_end_array(resolver->document->json);
}

static void add_entries(struct resolver *resolver, struct merged_object *object, size_t rank)
{
    struct document *document = resolver->document;
    const struct layer *layer = &object->layers[rank];
    const struct byml *byml = byml_of(layer);
    struct byml_node node = byml_node(byml, layer->value);
    struct key_set *keys = &object->keys[rank];
    if (object->has_parents)
        key_set_claim(keys, bytes_of_string(PARENTS_KEY));
    bool is_reference_passed = false;
    for (size_t i = 0; i < node.count && document_ok(document); i++) {
        char storage[BYML_KEY_TEXT_SIZE];
        struct bytes stored = byml_key_text(byml, &node, i, storage);
        struct byml_value value = byml_item(byml, &node, i);
        document->work += stored.size + 1;
        if (!is_reference_passed && reference_of(layer, stored, value).size > 0) {
            is_reference_passed = true;
            continue;
        }
        struct bytes key = key_set_claim(keys, stored);
        /* The set gives back what it was given only if it could not keep it. */
        if (key.data != stored.data &&
            ARRAY_RESERVE(object->entries, object->capacity, object->count + 1))
            object->entries[object->count++] = (struct entry_of_layer){key, rank, value};
        else
            error_no_memory(document->error);
    }
}

static int compare_entries(const void *left, const void *right)
{
    const struct entry_of_layer *a = left, *b = right;
    int order = memcmp(a->key.data, b->key.data, MIN(a->key.size, b->key.size));
    if (order != 0)
        return order;
    if (a->key.size != b->key.size)
        return a->key.size < b->key.size ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* SHAPE_ARRAY for a scalar too, since neither is merged. */
static enum byml_shape shape_of(const struct layer *layer)
{
    return byml_is_container(layer->value.type) ? byml_node(byml_of(layer), layer->value).shape
                                                : SHAPE_ARRAY;
}

static void write_layers(struct resolver *resolver, const struct layer *layers, size_t count);

static void write_entries(struct resolver *resolver, struct merged_object *object)
{
    const struct entry_of_layer *entries = object->entries;
    for (size_t i = 0; i < object->count && document_ok(resolver->document);) {
        struct bytes key = entries[i].key;
        size_t count = 0;
        for (; i < object->count && bytes_equal(entries[i].key, key); i++)
            object->chosen[count++] =
                (struct layer){object->layers[entries[i].rank].lineage, entries[i].value};
        json_key_text(resolver->document->json, key);
        write_layers(resolver, object->chosen, count);
    }
}

static void write_object(struct resolver *resolver, const struct layer *layers, size_t count)
{
    struct document *document = resolver->document;
    SCOPED_FREE struct merged_object *object =
        memory_zeroed_or_error(1, sizeof *object, document->error);
    if (!object)
        return;
    memcpy(object->layers, layers, count * sizeof *layers);
    object->layer_count = count;
    json_begin_object(document->json);
    add_parents(resolver, object);
    for (size_t rank = 0; rank < object->layer_count; rank++)
        add_entries(resolver, object, rank);
    if (object->layer_count > 1 && object->count > 0)
        qsort(object->entries, object->count, sizeof *object->entries, compare_entries);
    write_entries(resolver, object);
    json_end_object(document->json);
    for (size_t rank = 0; rank < object->layer_count; rank++)
        key_set_free(&object->keys[rank]);
    free(object->entries);
}

/* An element may have a $parent of its own. */
static void write_array(struct resolver *resolver, const struct layer *layer)
{
    const struct byml *byml = byml_of(layer);
    struct byml_node node = byml_node(byml, layer->value);
    byml_begin_array(&layer->lineage->file->writer, &node);
    for (size_t i = 0; i < node.count && document_ok(resolver->document); i++)
        write_layers(resolver, &(struct layer){layer->lineage, byml_item(byml, &node, i)}, 1);
    json_end_array(resolver->document->json);
}

/* A layer of another shape than the first hides itself and all below it. */
static void write_layers(struct resolver *resolver, const struct layer *layers, size_t count)
{
    enum byml_shape shape = shape_of(layers);
    size_t merged = 1;
    while (shape != SHAPE_ARRAY && merged < count && shape_of(&layers[merged]) == shape)
        merged++;
    resolver->document->work += merged - 1;

    struct byml_file *file = layers->lineage->file;
    file->writer.depth = resolver->depth;
    if (!byml_is_container(layers->value.type) || (merged == 1 && !file->has_parent_key)) {
        byml_write_value(&file->writer, layers->value);
    } else if (byml_check_depth(&file->writer, layers->value)) {
        resolver->depth++;
        if (shape == SHAPE_ARRAY)
            write_array(resolver, layers);
        else
            write_object(resolver, layers, merged);
        resolver->depth--;
    }
}

void byml_write_resolved(struct document *document)
{
    struct resolver resolver = {.document = document};
    if (byml_parents_open(&resolver.parents, document)) {
        struct lineage own = {&resolver.parents.own};
        write_layers(&resolver, &(struct layer){&own, own.file->writer.byml.root}, 1);
    }
    byml_parents_close(&resolver.parents);
}
