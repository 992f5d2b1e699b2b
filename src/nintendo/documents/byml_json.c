/* A BYML document as JSON. */
#include "nintendo/documents/byml_json.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/documents/byml_references.h"
#include "nintendo/documents/byml_resolved.h"
#include "text/key_set.h"
#include "text/text.h"

enum {
    MAX_VECTOR = 4,
};

static bool precedes(struct bytes a, struct bytes b)
{
    int order = memcmp(a.data, b.data, MIN(a.size, b.size));
    return order < 0 || (order == 0 && a.size < b.size);
}

/* The game finds keys by binary search, so they are nearly always sorted, and hence distinct. */
static bool is_key_table_sorted(const struct byml *byml)
{
    struct bytes last = {0};
    for (size_t i = 0; i < byml->keys.count; i++) {
        struct bytes key = byml_table_string(byml, &byml->keys, i);
        if (byml->document->error->code != 0 || !utf8_is_valid(key))
            return false;
        if (i > 0 && (key.data < last.data + last.size || !precedes(last, key)))
            return false;
        last = key;
    }
    return true;
}

static bool has_distinct_keys(const struct byml_writer *writer, const struct byml_node *node)
{
    if (node->shape == SHAPE_DICTIONARY ? !writer->has_distinct_keys
                                        : node->key_size > sizeof(uint64_t))
        return false;
    uint64_t last = 0;
    for (size_t i = 0; i < node->count; i++) {
        uint64_t key = byml_key(&writer->byml, node, i);
        if (i > 0 && key <= last)
            return false;
        last = key;
    }
    return true;
}

struct bytes byml_key_text(const struct byml *byml, const struct byml_node *node, size_t index,
                           char storage[BYML_KEY_TEXT_SIZE])
{
    if (node->shape == SHAPE_DICTIONARY)
        return byml_table_string(byml, &byml->keys, byml_key(byml, node, index));
    if (node->key_size <= sizeof(uint64_t))
        return document_hash_text(byml_key(byml, node, index), node->key_size, storage);
    /* The order of a wider hash's words is unknown, so its bytes are shown as stored. */
    text_write_hex(storage, node->keys + index * node->stride, node->key_size);
    return bytes_of(storage, 2 * node->key_size);
}

static bool is_left_out(const struct byml_writer *writer, struct bytes key)
{
    for (const char *const *other = writer->left_out; other && *other; other++) {
        if (writer->depth == 1 && bytes_equal(key, bytes_of_string(*other)))
            return true;
    }
    return false;
}

static void write_object(struct byml_writer *writer, const struct byml_node *node)
{
    const struct byml *byml = &writer->byml;
    SCOPED(key_set_free) struct key_set keys = {.are_distinct = has_distinct_keys(writer, node)};
    json_begin_object(writer->json);
    for (size_t i = 0; i < node->count && document_ok(byml->document); i++) {
        char storage[BYML_KEY_TEXT_SIZE];
        struct bytes key = byml_key_text(byml, node, i, storage);
        if (is_left_out(writer, key))
            continue;
        key_set_write(&keys, writer->json, key);
        byml_write_value(writer, byml_item(byml, node, i));
    }
    json_end_object(writer->json);
}

static bool is_vector(const struct byml *byml, const struct byml_node *node)
{
    bool is_short_run_of_floats = node->count <= MAX_VECTOR;
    for (size_t i = 0; is_short_run_of_floats && i < node->count; i++)
        is_short_run_of_floats = byml_item(byml, node, i).type == BYML_FLOAT;
    return is_short_run_of_floats;
}

void byml_begin_array(const struct byml_writer *writer, const struct byml_node *node)
{
    if (is_vector(&writer->byml, node))
        json_begin_line_array(writer->json);
    else
        json_begin_array(writer->json);
}

static void write_array(struct byml_writer *writer, const struct byml_node *node)
{
    const struct byml *byml = &writer->byml;
    byml_begin_array(writer, node);
    for (size_t i = 0; i < node->count && document_ok(byml->document); i++)
        byml_write_value(writer, byml_item(byml, node, i));
    json_end_array(writer->json);
}

bool byml_check_depth(const struct byml_writer *writer, struct byml_value value)
{
    return writer->depth < MAX_VALUE_DEPTH ||
           format_error(writer->byml.document->error, value.slot,
                        "values form a cycle, or nest past the depth limit of %d", MAX_VALUE_DEPTH);
}

static void write_container(struct byml_writer *writer, struct byml_value value)
{
    if (!byml_check_depth(writer, value))
        return;
    struct byml_node node = byml_node(&writer->byml, value);
    writer->depth++;
    if (node.shape == SHAPE_ARRAY)
        write_array(writer, &node);
    else
        write_object(writer, &node);
    writer->depth--;
}

static void write_wide_number(const struct byml_writer *writer, struct byml_value value)
{
    struct cursor in = document_at(writer->byml.document, value.slot);
    if (value.type == BYML_DOUBLE)
        json_double(writer->json, cursor_f64(&in));
    else if (value.type == BYML_INT64)
        json_int64(writer->json, (int64_t)cursor_u64(&in));
    else
        json_uint64(writer->json, cursor_u64(&in));
}

static float float_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* The ordered and uniform containers are only other ways to store a dictionary and an array. */
static enum json_type hidden_type(uint8_t type)
{
    static const uint8_t types[UINT8_MAX + 1] = {
        [BYML_BLOB] = JSON_BINARY, [BYML_ALIGNED_BLOB] = JSON_ALIGNED_BINARY,
        [BYML_INT32] = JSON_INT,   [BYML_UINT32] = JSON_UINT,
        [BYML_INT64] = JSON_INT64, [BYML_UINT64] = JSON_UINT64,
        [BYML_FLOAT] = JSON_FLOAT, [BYML_DOUBLE] = JSON_DOUBLE,
    };
    return type >= BYML_FIRST_HASH_MAP && type <= BYML_LAST_HASH_MAP ? JSON_HASH_MAP : types[type];
}

void byml_write_value(struct byml_writer *writer, struct byml_value value)
{
    struct json *json = writer->json;
    switch (value.type) {
    case BYML_STRING:
        json_text(json, byml_string(&writer->byml, value));
        break;
    case BYML_BLOB:
    case BYML_ALIGNED_BLOB:
        json_blob(json, byml_blob(&writer->byml, value));
        break;
    case BYML_BOOL:
        json_bool(json, value.slot != 0);
        break;
    case BYML_INT32:
        json_number(json, (int32_t)value.slot);
        break;
    case BYML_UINT32:
        json_number(json, value.slot);
        break;
    case BYML_FLOAT:
        json_float(json, float_of(value.slot));
        break;
    case BYML_INT64:
    case BYML_UINT64:
    case BYML_DOUBLE:
        write_wide_number(writer, value);
        break;
    case BYML_NULL:
        json_null(json);
        break;
    default:
        if (byml_is_container(value.type))
            write_container(writer, value);
        else
            format_error(writer->byml.document->error, NO_OFFSET,
                         "a value has the unknown type 0x%02x", value.type);
    }
    json_note_type(json, hidden_type(value.type));
}

bool byml_writer_open(struct byml_writer *writer, struct document *document)
{
    *writer = (struct byml_writer){.json = document->json};
    if (!byml_open(&writer->byml, document))
        return false;
    writer->has_distinct_keys = is_key_table_sorted(&writer->byml);
    return true;
}

void byml_write_json(struct document *document)
{
    byml_write_json_without(document, NULL);
}

void byml_write_json_without(struct document *document, const char *const *keys)
{
    struct byml_writer writer;
    if (!byml_writer_open(&writer, document))
        return;
    writer.left_out = keys;
    byml_write_value(&writer, writer.byml.root);
}

const struct reader byml_reader = {
    .name = "BYML",
    .games = FROM_EITHER_ZELDA,
    .extensions = EXTENSIONS(".byml", ".bgyml", ".byaml", ".sbyml", ".mubin", ".smubin"),
    .probe = byml_probe,
    .views = VIEWS({".json", LIST_JSON, .write = byml_write_json}, BYML_RESOLVED_VIEW),
    .is_fully_decoded = true,
    .document_references = byml_list_references,
};
