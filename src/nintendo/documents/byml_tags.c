/*
 * Tag.Product, a BYML dictionary that says which resources have which tags:
 *
 *     PathList  three strings for each resource, which together are its path
 *     TagList   the tags
 *     BitTable  a bit for each tag of each resource, lowest first
 */
#include <strings.h>

#include "base/bounds.h"
#include "format/formats.h"
#include "nintendo/documents/byml.h"
#include "nintendo/documents/byml_references.h"
#include "nintendo/documents/byml_resolved.h"
#include "text/key_set.h"

enum {
    PATH_PARTS = 3,
};

struct tag_table {
    struct byml byml;
    struct byml_node paths, tags;
    struct bytes bits;
};

static bool read_table(struct tag_table *table, struct document *document)
{
    struct byml *byml = &table->byml;
    if (!byml_open(byml, document))
        return false;
    table->paths = byml_node(byml, byml_find(byml, "PathList"));
    table->tags = byml_node(byml, byml_find(byml, "TagList"));
    table->bits = byml_blob(byml, byml_find(byml, "BitTable"));
    uint64_t bit_count = (uint64_t)(table->paths.count / PATH_PARTS) * table->tags.count;
    if (table->paths.count % PATH_PARTS != 0 || (bit_count + 7) / 8 > table->bits.size)
        format_error(document->error, NO_OFFSET, "their lengths do not agree");
    return !is_format_error(document->error) ||
           error_prefix(document->error, "PathList, TagList and BitTable: ");
}

static struct bytes string_at(const struct byml *byml, const struct byml_node *array, size_t index)
{
    return byml_string(byml, byml_item(byml, array, index));
}

static void write_path(const struct tag_table *table, size_t resource, struct key_set *keys)
{
    char storage[KIB];
    SCOPED(buffer_free) struct buffer path = buffer_over(storage, sizeof storage, MAX_VIEW_SIZE);
    for (size_t i = 0; i < PATH_PARTS; i++) {
        struct bytes part = string_at(&table->byml, &table->paths, resource * PATH_PARTS + i);
        buffer_append(&path, part.data, part.size);
    }
    if (buffer_check(&path, table->byml.document->error))
        key_set_write(keys, table->byml.document->json, buffer_bytes(&path));
}

/* The tags go on the path's line, so that grep for a tag shows the resource. */
static void write_tags(const struct tag_table *table, size_t resource)
{
    struct document *document = table->byml.document;
    uint64_t bit = (uint64_t)resource * table->tags.count;
    json_begin_line_array(document->json);
    for (size_t tag = 0; tag < table->tags.count; tag++, bit++) {
        if ((table->bits.data[bit / 8] >> bit % 8 & 1) && document_ok(document))
            json_text(document->json, string_at(&table->byml, &table->tags, tag));
    }
    json_end_array(document->json);
}

static void write_table(struct document *document)
{
    struct tag_table table;
    if (!read_table(&table, document))
        return;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_begin_object(document->json);
    for (size_t i = 0; i < table.paths.count / PATH_PARTS && document_ok(document); i++) {
        write_path(&table, i, &keys);
        write_tags(&table, i);
    }
    json_end_object(document->json);
}

static bool is_tag_table(const struct document *document)
{
    struct error ignored = {0};
    struct document trial = *document;
    struct tag_table table;
    trial.error = &ignored;
    return read_table(&table, &trial);
}

/* diff learns the paths and their bits from the other view. */
static void write_document(struct document *document)
{
    static const char *const repeated[] = {"PathList", "BitTable", NULL};
    bool is_repeated = document->json->for_diff && is_tag_table(document);
    byml_write_json_without(document, is_repeated ? repeated : NULL);
}

static bool accepts_name(const char *name)
{
    static const char prefix[] = "Tag.Product.";
    return strncasecmp(name, prefix, strlen(prefix)) == 0;
}

const struct reader byml_tags_reader = {
    .name = "BYML tag table",
    .extensions = EXTENSIONS(".byml"),
    .accepts_name = accepts_name,
    .probe = byml_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_document},
                   {".tags.json", LIST_JSON, .write = write_table}, BYML_RESOLVED_VIEW),
    .is_fully_decoded = true,
    .document_references = byml_list_references,
};
