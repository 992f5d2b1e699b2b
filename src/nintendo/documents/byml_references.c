#include "nintendo/documents/byml_references.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "nintendo/documents/byml.h"
#include "nintendo/references.h"

enum {
    PATH_PARTS = 3, /* in a tag table */
};

struct reference_scan {
    struct document *document;
    struct byml byml;
    unsigned depth;
};

static void append(struct buffer *path, struct bytes text, const char *after)
{
    buffer_append(path, text.data, text.size);
    buffer_append_string(path, after);
}

static bool is_key(struct bytes key, const char *wanted)
{
    return bytes_equal(key, bytes_of_string(wanted));
}

static bool key_ends_with(struct bytes key, const char *ending)
{
    size_t length = strlen(ending);
    return key.size >= length && is_key(bytes_of(key.data + key.size - length, length), ending);
}

/* `key` is that of the value, or of the array that it is in. */
static void visit_value(struct reference_scan *scan, struct byml_value value, struct bytes key);

static void visit_dictionary(struct reference_scan *scan, const struct byml_node *node,
                             struct bytes own_key)
{
    const struct byml *byml = &scan->byml;
    struct bytes project = {0}, model = {0};
    for (size_t i = 0; i < node->count && document_ok(scan->document); i++) {
        struct bytes key = byml_table_string(byml, &byml->keys, byml_key(byml, node, i));
        struct byml_value value = byml_item(byml, node, i);
        scan->document->work += 1 + key.size;
        if (value.type == BYML_STRING && is_key(key, "ModelProjectName"))
            project = byml_string(byml, value);
        else if (value.type == BYML_STRING && is_key(key, "FmdbName"))
            model = byml_string(byml, value);
        else if (value.type == BYML_STRING && is_key(key, "Gyaml")) /* links have one too */
            refer_to_text(scan->document, byml_string(byml, value), is_key(own_key, "Actors"));
        else if (!key_ends_with(key, "UserName")) /* a user of effects or sounds */
            visit_value(scan, value, key);
    }
    if (project.size == 0 || model.size == 0)
        return;
    SCOPED(buffer_free) struct buffer name = buffer_empty(SIZE_MAX);
    append(&name, project, ".");
    append(&name, model, "");
    refer_to_file(scan->document, "Model/", buffer_bytes(&name), ".bfres.mc", REFERENCE_BY_PATH);
}

static void visit_path_list(struct reference_scan *scan, const struct byml_node *node)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    for (size_t i = 0; i < node->count && document_ok(scan->document); i++) {
        struct bytes part = byml_string(&scan->byml, byml_item(&scan->byml, node, i));
        scan->document->work += 1 + part.size;
        append(&text, part, "");
        if ((i + 1) % PATH_PARTS != 0)
            continue;
        if (text.size > 0)
            refer_to_text(scan->document, buffer_bytes(&text), false);
        buffer_rewind(&text, 0);
    }
}

static void visit_container(struct reference_scan *scan, struct byml_value value, struct bytes key)
{
    if (scan->depth == MAX_VALUE_DEPTH) {
        format_error(scan->document->error, value.slot,
                     "values form a cycle, or nest past the depth limit of %d", MAX_VALUE_DEPTH);
        return;
    }
    struct byml_node node = byml_node(&scan->byml, value);
    scan->depth++;
    if (node.shape == SHAPE_DICTIONARY) {
        visit_dictionary(scan, &node, key);
    } else if (scan->depth == 2 && is_key(key, "PathList") &&
               byml_find(&scan->byml, "BitTable").type != BYML_NULL) {
        visit_path_list(scan, &node);
    } else {
        for (size_t i = 0; i < node.count && document_ok(scan->document); i++)
            visit_value(scan, byml_item(&scan->byml, &node, i), key);
    }
    scan->depth--;
}

static void visit_value(struct reference_scan *scan, struct byml_value value, struct bytes key)
{
    scan->document->work++;
    if (value.type == BYML_STRING)
        refer_to_text(scan->document, byml_string(&scan->byml, value),
                      key_ends_with(key, "ActorName"));
    else if (byml_is_container(value.type))
        visit_container(scan, value, key);
}

static void scan_byml(struct document *document)
{
    struct reference_scan scan = {document};
    struct byml *byml = &scan.byml;
    if (!byml_open(byml, document))
        return;
    visit_value(&scan, byml->root, bytes_of("", 0));
    for (size_t i = 0; i < byml->keys.count && document_ok(document); i++)
        refer_to_text(document, byml_table_string(byml, &byml->keys, i), false);
}

bool byml_list_references(const struct subject *subject, struct reference_sink *sink,
                          struct error *error)
{
    return document_run_for_references(subject, scan_byml, sink, error);
}
