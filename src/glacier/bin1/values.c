#include "glacier/bin1/values.h"

#include "base/bounds.h"
#include "glacier/bin1/bin1.h"
#include "glacier/bin1/layouts.h"
#include "glacier/names/hash_list.h"
#include "glacier/names/key_names.h"

enum {
    MAX_TYPE_NAME = 1024,
};

struct bin1_writer {
    struct record_writer records; /* first, for write_custom */
    struct bin1 file;
    struct context *context;
};

static void write_property_id(const struct bin1_writer *writer, uint32_t id)
{
    struct bytes name = key_name_find(writer->context, id);
    if (name.size > 0)
        json_text(writer->records.json, name);
    else
        json_number(writer->records.json, id);
}

static bool write_bytes(struct bin1_writer *writer, enum bin1_kind kind, uint64_t at)
{
    struct bytes bytes;
    struct bin1_array array;
    if (kind == BIN1_STRING && bin1_string(&writer->file, at, &bytes))
        json_text(writer->records.json, bytes);
    else if (kind == BIN1_SPAN && bin1_span(&writer->file, at, &bytes))
        json_byte_array(writer->records.json, bytes);
    else if (kind == BIN1_BYTE_ARRAY && bin1_array(&writer->file, at, 1, &array))
        json_byte_array(writer->records.json,
                        bytes_of(writer->file.data.data + array.start, array.count));
    else
        return false;
    return true;
}

static bool write_type_name(const struct bin1_writer *writer, uint64_t at, struct bytes *name)
{
    uint64_t index = load_u64(writer->file.data.data + at, ORDER_LITTLE);
    *name = index < writer->file.type_count ? writer->file.type_names[index] : bytes_of("", 0);
    if (name->size == 0 || name->size > MAX_TYPE_NAME)
        return bin1_fail(&writer->file, at, "a type field names no type");
    json_text(writer->records.json, *name);
    return true;
}

static unsigned size_of(const struct record_field *field)
{
    return field->array_depth > 0 ? BIN1_ARRAY_SIZE : field->type->size;
}

/* A value of unknown type can be skipped, since it is stored behind a pointer. */
static bool write_variant(struct bin1_writer *writer, uint64_t at)
{
    struct json *json = writer->records.json;
    struct bytes name;
    uint64_t value;
    json_begin_object(json);
    json_key(json, "$type");
    if (!write_type_name(writer, at, &name) ||
        !bin1_pointer(&writer->file, at + sizeof(uint64_t), &value))
        return false;
    struct record_field content = bin1_variant_content(name);
    if (value == BIN1_NULL || bytes_equal(name, bytes_of_string("void"))) {
        json_key(json, "$val");
        json_null(json);
    } else if (content.type) {
        json_key(json, "$val");
        if (!bin1_visit(&writer->file, value, size_of(&content)) ||
            !record_write(&writer->records, content, value))
            return false;
    } else {
        json_put_bool(json, "$undecoded", true);
    }
    json_end_object(json);
    return true;
}

static bool write_array(struct bin1_writer *writer, struct record_field item, uint64_t at)
{
    struct bin1_array array;
    item.array_depth--;
    if (!bin1_array(&writer->file, at, size_of(&item), &array))
        return false;
    json_begin_array(writer->records.json);
    for (at = array.start; at < array.end && json_ok(writer->records.json); at += array.item_size) {
        if (!record_write(&writer->records, item, at))
            return false;
    }
    json_end_array(writer->records.json);
    return true;
}

/* The caller has checked that the field lies within the data. */
static bool write_custom(struct record_writer *records, struct record_field field, uint64_t at)
{
    struct bin1_writer *writer = (struct bin1_writer *)records;
    struct bytes name;
    if (records->json->depth > MAX_VALUE_DEPTH)
        return bin1_fail(&writer->file, at, "values are nested past the limit");
    if (field.array_depth > 0)
        return write_array(writer, field, at);
    switch (field.type->kind) {
    case BIN1_VARIANT:
        return write_variant(writer, at);
    case BIN1_TYPE_NAME:
        return write_type_name(writer, at, &name);
    case BIN1_RESOURCE:
        hash_list_write_name(records->json, writer->context, bin1_resource_id(&writer->file, at));
        return true;
    case BIN1_PROPERTY_ID:
        write_property_id(writer, load_u32(writer->file.data.data + at, ORDER_LITTLE));
        return true;
    default:
        return write_bytes(writer, field.type->kind, at);
    }
}

/*
 * The file does not say which game it is from, so each layout is tried. A wrong one soon expects a
 * pointer where none is listed. If all fail, the one that got furthest gives the error.
 */
static void write_root(struct bin1_writer *writer, const struct record_type *const *roots)
{
    struct document *document = writer->file.document;
    struct error *error = document->error;
    struct json_mark start = json_mark(writer->records.json);
    struct error best_fault = {0};
    size_t furthest = 0;
    for (; *roots; roots++) {
        struct error fault = {0};
        document->error = &fault;
        json_rewind(writer->records.json, &start);
        bool fits = bin1_visit(&writer->file, 0, (*roots)->size) &&
                    record_write(&writer->records, (struct record_field){.type = *roots}, 0);
        document->error = error;
        if (fits)
            return;
        if (best_fault.code == 0 || writer->records.json->out->size > furthest) {
            best_fault = fault;
            furthest = writer->records.json->out->size;
        }
    }
    error_copy(error, &best_fault);
    error_prefix(error, "no known layout fits: ");
}

static void write_outline(const struct bin1_writer *writer)
{
    struct json *json = writer->records.json;
    json_begin_object(json);
    json_put_number(json, "size", (int64_t)writer->file.data.size);
    json_put_array(json, "types");
    for (size_t i = 0; i < writer->file.type_count; i++)
        json_text(json, writer->file.type_names[i]);
    json_end_array(json);
    json_end_object(json);
}

void bin1_write(struct document *document)
{
    enum bin1_root root = (enum bin1_root)document->subject->view->variant;
    struct bin1_writer writer = {.context = document->subject->context};
    if (bin1_open(&writer.file, document)) {
        writer.records = (struct record_writer){
            document->json, cursor_over(writer.file.data, ORDER_LITTLE, document->error),
            write_custom};
        if (root != BIN1_UNKNOWN_ROOT)
            write_root(&writer, bin1_roots[root]);
        else
            write_outline(&writer);
    }
    bin1_close(&writer.file);
}
