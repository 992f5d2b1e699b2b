#include "glacier/bin1/values.h"

#include <ctype.h>

#include "base/bounds.h"
#include "format/document_errors.h"
#include "glacier/names/hash_list.h"
#include "glacier/names/key_names.h"
#include "glacier/resource_json.h"

enum {
    MAX_TYPE_NAME = 1024,
};

static struct context *context_of(const struct bin1_writer *writer)
{
    return writer->file.document->subject->context;
}

const struct type_file *bin1_type_file(struct bin1_writer *writer)
{
    if (!writer->has_choice)
        writer->choice = type_choice_make(writer->file.document, &writer->evidence);
    writer->has_choice = true;
    return writer->choice.file;
}

struct bytes bin1_enum_name(struct bin1_writer *writer, const char *enum_name, uint32_t value)
{
    const struct type_file *types = bin1_type_file(writer);
    const struct record_type *type = type_file_find(types, bytes_of_string(enum_name));
    return type && type->kind == BIN1_ENUM ? type_file_enum_name(types, type, value)
                                           : bytes_of("", 0);
}

static bool write_value(struct bin1_writer *writer, struct record_field field, uint64_t at)
{
    if (writer->convert && field.array_depth == 0 && writer->convert(writer, field.type, at))
        return document_ok(writer->file.document);
    return record_write(&writer->records, field, at);
}

static void write_property_id(const struct bin1_writer *writer, uint32_t id)
{
    struct bytes name = key_name_find(context_of(writer), id);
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

/* Few files have one, so the .meta is not read before. */
static void write_resource_pointer(struct bin1_writer *writer, uint64_t at)
{
    struct document *document = writer->file.document;
    uint32_t index = ~bin1_u32(&writer->file, at + sizeof(uint32_t));
    if (!bin1_is_resource_pointer(&writer->file, at)) {
        json_null(document->json);
        return;
    }
    if (!document->parsed) {
        resource_read_references_leniently(document->subject, &writer->references, document->error);
        document->parsed = &writer->references;
    }
    resource_json_reference(document, index);
}

static void write_enum(struct bin1_writer *writer, const struct record_type *type, uint64_t at)
{
    struct cursor *in = &writer->records.in;
    cursor_seek(in, at);
    int64_t value = defined_type_of(type)->is_signed ? cursor_signed(in, type->size)
                                                     : (int64_t)cursor_unsigned(in, type->size);
    struct bytes name = type_file_enum_name(writer->choice.file, type, (uint32_t)value);
    if (name.size > 0 && writer->enum_form != ENUM_AS_NUMBER)
        json_text(writer->records.json, name);
    else if (writer->enum_form == ENUM_AS_NAME_OR_NULL)
        json_null(writer->records.json);
    else
        json_number(writer->records.json, value);
}

/* The number beside it tells diff all. */
static void put_enum_name(struct bin1_writer *writer, const struct bin1_enum_name *type,
                          uint64_t at)
{
    struct bytes name = bin1_enum_name(writer, type->enum_name, bin1_u32(&writer->file, at));
    if (name.size > 0 && !writer->records.json->for_diff)
        json_put_text(writer->records.json, type->key, name);
}

static struct bytes type_name_at(const struct bin1_writer *writer, uint64_t at)
{
    uint64_t index = bin1_u64(&writer->file, at);
    return index < writer->file.type_count ? writer->file.type_names[index] : bytes_of("", 0);
}

static bool write_type_name(const struct bin1_writer *writer, uint64_t at)
{
    struct bytes name = type_name_at(writer, at);
    if (name.size == 0 || name.size > MAX_TYPE_NAME)
        return bin1_fail(&writer->file, at, "a type field names no type");
    json_text(writer->records.json, name);
    return true;
}

/* The last dotted part starts with E and a capital, as in ZItemSpawner.EPhysicsMode. */
static bool is_named_as_enum(struct bytes name)
{
    const uint8_t *dot = memrchr(name.data, '.', name.size);
    size_t start = dot ? (size_t)(dot - name.data) + 1 : 0;
    return name.size - start >= 2 && name.data[start] == 'E' && isupper(name.data[start + 1]) &&
           !memchr(name.data, '<', name.size);
}

/* Its `type` is NULL if the layout is unknown. */
static struct record_field content_of(struct bin1_writer *writer, struct bytes type_name)
{
    struct record_field content = {.array_depth = bin1_strip_arrays(&type_name)};
    content.type = bin1_find_type(type_name);
    if (!content.type)
        content.type = type_file_find(bin1_type_file(writer), type_name);
    if (!content.type && is_named_as_enum(type_name))
        content.type = &record_i32;
    return content;
}

bool bin1_variant_is_void(const struct bin1_writer *writer, uint64_t at)
{
    return bytes_equal(type_name_at(writer, at), bytes_of_string("void"));
}

static bool put_value(struct bin1_writer *writer, const char *key, enum enum_form form,
                      struct record_field content, uint64_t at)
{
    json_key(writer->records.json, key);
    writer->enum_form = form;
    bool is_written = bin1_visit(&writer->file, at, bin1_field_size(&content)) &&
                      write_value(writer, content, at);
    writer->enum_form = ENUM_AS_NAME_OR_NUMBER;
    return is_written;
}

static bool put_content(struct bin1_writer *writer, const struct variant_keys *keys,
                        struct record_field content, uint64_t at)
{
    if (content.type->kind != BIN1_ENUM || !keys->name_key)
        return put_value(writer, keys->value_key, ENUM_AS_NAME_OR_NUMBER, content, at);
    return put_value(writer, keys->value_key, ENUM_AS_NUMBER, content, at) &&
           (writer->records.json->for_diff ||
            put_value(writer, keys->name_key, ENUM_AS_NAME_OR_NULL, content, at));
}

/* A value of unknown type can be skipped, since it is stored behind a pointer. */
bool bin1_put_variant(struct bin1_writer *writer, const struct variant_keys *keys, uint64_t at)
{
    struct document *document = writer->file.document;
    struct json *json = writer->records.json;
    uint64_t value;
    json_key(json, keys->type_key);
    if (!write_type_name(writer, at) || !bin1_pointer(&writer->file, at + sizeof(uint64_t), &value))
        return false;
    if (value == BIN1_NULL || bin1_variant_is_void(writer, at)) {
        json_key(json, keys->value_key);
        json_null(json);
        return true;
    }
    struct record_field content = content_of(writer, type_name_at(writer, at));
    struct json_mark mark = json_mark(json);
    if (content.type && put_content(writer, keys, content, value))
        return true;
    if (content.type && content.type->kind >= BIN1_FIRST_DEFINED) {
        error_remedy(document->error, "the type file may be for another version of the game");
        document_recover(document, &mark);
    }
    json_put_bool(json, "$undecoded", true);
    return document_ok(document);
}

static bool write_variant(struct bin1_writer *writer, uint64_t at)
{
    static const struct variant_keys keys = {"$type", "$val", "$name"};
    json_begin_object(writer->records.json);
    writer->nesting++;
    bool is_written = bin1_put_variant(writer, &keys, at);
    writer->nesting--;
    json_end_object(writer->records.json);
    return is_written;
}

static bool write_items(struct bin1_writer *writer, struct record_field item, uint64_t at,
                        uint64_t end)
{
    for (; at < end && json_ok(writer->records.json); at += bin1_field_size(&item)) {
        if (!write_value(writer, item, at))
            return false;
    }
    json_end_array(writer->records.json);
    return true;
}

static bool write_array(struct bin1_writer *writer, struct record_field item, uint64_t at)
{
    struct bin1_array array;
    item.array_depth--;
    if (!bin1_array(&writer->file, at, bin1_field_size(&item), &array))
        return false;
    json_begin_array(writer->records.json);
    return write_items(writer, item, array.start, array.end);
}

static bool write_fixed_array(struct bin1_writer *writer, const struct defined_type *type,
                              uint64_t at)
{
    if (type->item.type == &record_u8) {
        json_hex(writer->records.json, bytes_of(writer->file.data.data + at, type->record.size));
        return true;
    }
    json_begin_line_array(writer->records.json);
    return write_items(writer, type->item, at, at + type->record.size);
}

bool bin1_put_fields(struct bin1_writer *writer, const struct record_field *fields, uint64_t at)
{
    bool is_written = true;
    writer->nesting++;
    for (; fields->type && is_written; fields++) {
        if (fields->name)
            json_key(writer->records.json, fields->name);
        is_written = write_value(writer, *fields, at + fields->offset);
    }
    writer->nesting--;
    return is_written;
}

static bool write_defined(struct bin1_writer *writer, const struct record_type *type, uint64_t at)
{
    struct json *json = writer->records.json;
    if (!document_ok(writer->file.document)) /* structures may hold one another many times over */
        return false;
    if (type->kind == BIN1_FIXED_ARRAY)
        return write_fixed_array(writer, defined_type_of(type), at);
    if (type->kind == BIN1_OPAQUE) {
        json_begin_line_object(json);
        json_put_text(json, "$type", defined_type_of(type)->name);
        json_put_bool(json, "$undecoded", true);
        json_end_object(json);
        return true;
    }
    (type->kind == BIN1_PAIR ? json_begin_array : json_begin_object)(json);
    if (!bin1_put_fields(writer, type->fields, at))
        return false;
    (type->kind == BIN1_PAIR ? json_end_array : json_end_object)(json);
    return true;
}

/* The caller has checked that the field lies within the data. */
static bool write_custom(struct record_writer *records, struct record_field field, uint64_t at)
{
    struct bin1_writer *writer = (struct bin1_writer *)records;
    if (records->json->depth > MAX_VALUE_DEPTH)
        return bin1_fail(&writer->file, at, "values are nested past the limit");
    if (field.array_depth > 0)
        return write_array(writer, field, at);
    switch (field.type->kind) {
    case BIN1_STRING:
    case BIN1_BYTE_ARRAY:
    case BIN1_SPAN:
        return write_bytes(writer, field.type->kind, at);
    case BIN1_VARIANT:
        return write_variant(writer, at);
    case BIN1_TYPE_NAME:
        return write_type_name(writer, at);
    case BIN1_RESOURCE:
        hash_list_write_name(records->json, context_of(writer),
                             bin1_resource_id(&writer->file, at));
        return true;
    case BIN1_RESOURCE_POINTER:
        write_resource_pointer(writer, at);
        return true;
    case BIN1_PROPERTY_ID:
        write_property_id(writer, bin1_u32(&writer->file, at));
        return true;
    case BIN1_ENUM_NAME:
        put_enum_name(writer, (const struct bin1_enum_name *)field.type, at);
        return true;
    case BIN1_ENUM:
        write_enum(writer, field.type, at);
        return true;
    default:
        return write_defined(writer, field.type, at);
    }
}

bool bin1_writer_open(struct bin1_writer *writer, struct document *document)
{
    *writer = (struct bin1_writer){0};
    if (!bin1_open(&writer->file, document))
        return false;
    writer->records = (struct record_writer){
        document->json, cursor_over(writer->file.data, ORDER_LITTLE, document->error),
        write_custom};
    writer->evidence =
        (struct game_evidence){FROM_HITMAN, writer->file.type_names, writer->file.type_count};
    return true;
}

void bin1_writer_close(struct bin1_writer *writer)
{
    if (writer->file.document && writer->file.document->parsed == &writer->references)
        writer->file.document->parsed = NULL;
    references_free(&writer->references);
    bin1_close(&writer->file);
}
