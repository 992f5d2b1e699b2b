/* Writes the structures of a BIN1 file as JSON, by the first layout that fits it. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "glacier/bin1/bin1.h"
#include "glacier/bin1/layouts.h"
#include "glacier/documents/resource_json.h"
#include "glacier/names/hash_list.h"
#include "glacier/names/key_names.h"

enum {
    MAX_TYPE_NAME = 1024,
    UUID_SIZE = 16,
};

struct bin1_writer {
    struct bin1 file;
    struct context *context;
    struct json *json;
};

static bool write_field(struct bin1_writer *writer, struct bin1_field field, uint64_t at);

static void write_integer(struct json *json, const struct bin1_type *type, struct cursor *in)
{
    bool is_wide = type->size == sizeof(uint64_t);
    if (type->kind == BIN1_SIGNED)
        (is_wide ? json_int64 : json_number)(json, cursor_signed(in, type->size));
    else if (is_wide)
        json_uint64(json, cursor_u64(in));
    else
        json_number(json, (int64_t)cursor_unsigned(in, type->size));
}

/* As REPO spells them. The first three groups are stored little-endian. */
static void write_uuid(struct json *json, const uint8_t bytes[UUID_SIZE])
{
    char text[sizeof "00000000-0000-0000-0000-000000000000"];
    uint64_t tail = load_u64(bytes + 8, ORDER_BIG);
    snprintf(text, sizeof text, "%08" PRIx32 "-%04x-%04x-%04x-%012" PRIx64,
             load_u32(bytes, ORDER_LITTLE), load_u16(bytes + 4, ORDER_LITTLE),
             load_u16(bytes + 6, ORDER_LITTLE), (uint16_t)(tail >> 48), tail & (UINT64_MAX >> 16));
    json_string(json, text);
}

static void write_property_id(const struct bin1_writer *writer, uint32_t id)
{
    struct bytes name = key_name_find(writer->context, id);
    if (name.size > 0)
        json_text(writer->json, name);
    else
        json_number(writer->json, id);
}

static void write_scalar(const struct bin1_writer *writer, const struct bin1_type *type,
                         uint64_t at)
{
    const uint8_t *bytes = writer->file.data.data + at;
    struct cursor in = cursor_over(bytes_of(bytes, type->size), ORDER_LITTLE, writer->file.error);
    if (type->kind == BIN1_BOOL)
        json_bool(writer->json, *bytes != 0);
    else if (type->kind == BIN1_FLOAT && type->size == sizeof(float))
        json_float(writer->json, cursor_f32(&in));
    else if (type->kind == BIN1_FLOAT)
        json_double(writer->json, cursor_f64(&in));
    else if (type->kind == BIN1_UUID)
        write_uuid(writer->json, bytes);
    else if (type->kind == BIN1_RESOURCE)
        hash_list_write_name(writer->json, writer->context, bin1_resource_id(&writer->file, at));
    else if (type->kind == BIN1_PROPERTY_ID)
        write_property_id(writer, cursor_u32(&in));
    else
        write_integer(writer->json, type, &in);
}

static bool write_bytes(struct bin1_writer *writer, enum bin1_kind kind, uint64_t at)
{
    struct bytes bytes;
    struct bin1_array array;
    if (kind == BIN1_STRING && bin1_string(&writer->file, at, &bytes))
        json_text(writer->json, bytes);
    else if (kind == BIN1_SPAN && bin1_span(&writer->file, at, &bytes))
        json_byte_array(writer->json, bytes);
    else if (kind == BIN1_BYTE_ARRAY && bin1_array(&writer->file, at, 1, &array))
        json_byte_array(writer->json, bytes_of(writer->file.data.data + array.start, array.count));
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
    json_text(writer->json, *name);
    return true;
}

static unsigned size_of(const struct bin1_field *field)
{
    return field->array_depth > 0 ? BIN1_ARRAY_SIZE : field->type->size;
}

/* Nothing else depends on a variant's value, so a type that only the game knows is passed over. */
static bool write_variant(struct bin1_writer *writer, uint64_t at)
{
    struct json *json = writer->json;
    struct bytes name;
    uint64_t value;
    json_begin_object(json);
    json_key(json, "$type");
    if (!write_type_name(writer, at, &name) ||
        !bin1_pointer(&writer->file, at + sizeof(uint64_t), &value))
        return false;
    struct bin1_field content = bin1_variant_content(name);
    if (value == BIN1_NULL || bytes_equal(name, bytes_of_string("void"))) {
        json_key(json, "$val");
        json_null(json);
    } else if (content.type) {
        json_key(json, "$val");
        if (!bin1_visit(&writer->file, value, size_of(&content)) ||
            !write_field(writer, content, value))
            return false;
    } else {
        json_put_bool(json, "$undecoded", true);
    }
    json_end_object(json);
    return true;
}

static bool write_structure(struct bin1_writer *writer, const struct bin1_type *type, uint64_t at)
{
    static void (*const begin[])(struct json * json) = {
        [BIN1_STRUCTURE] = json_begin_object,
        [BIN1_SHORT_STRUCTURE] = json_begin_line_object,
        [BIN1_TUPLE] = json_begin_array,
        [BIN1_SHORT_TUPLE] = json_begin_line_array,
    };
    bool has_names = type->fields->name != NULL;
    begin[type->kind](writer->json);
    for (const struct bin1_field *field = type->fields; field->type; field++) {
        if (has_names)
            json_key(writer->json, field->name);
        if (!write_field(writer, *field, at + field->offset))
            return false;
    }
    (has_names ? json_end_object : json_end_array)(writer->json);
    return true;
}

static bool write_array(struct bin1_writer *writer, struct bin1_field item, uint64_t at)
{
    struct bin1_array array;
    item.array_depth--;
    if (!bin1_array(&writer->file, at, size_of(&item), &array))
        return false;
    json_begin_array(writer->json);
    for (at = array.start; at < array.end && json_ok(writer->json); at += array.item_size) {
        if (!write_field(writer, item, at))
            return false;
    }
    json_end_array(writer->json);
    return true;
}

/* The field's own bytes have been visited. */
static bool write_field(struct bin1_writer *writer, struct bin1_field field, uint64_t at)
{
    if (writer->json->depth > MAX_VALUE_DEPTH)
        return bin1_fail(&writer->file, at, "values are nested past the limit");
    if (field.array_depth > 0)
        return write_array(writer, field, at);
    if (field.type->fields)
        return write_structure(writer, field.type, at);
    struct bytes name;
    switch (field.type->kind) {
    case BIN1_VARIANT:
        return write_variant(writer, at);
    case BIN1_TYPE_NAME:
        return write_type_name(writer, at, &name);
    case BIN1_STRING:
    case BIN1_SPAN:
    case BIN1_BYTE_ARRAY:
        return write_bytes(writer, field.type->kind, at);
    default:
        write_scalar(writer, field.type, at);
        return true;
    }
}

/* Nothing names the game, but a wrong layout soon takes for a pointer what is not listed as one. */
static bool write_root(struct bin1_writer *writer, const struct bin1_type *const *roots,
                       struct error *error)
{
    struct json_mark start = json_mark(writer->json);
    struct error likeliest = {0};
    size_t furthest = 0;
    for (; *roots; roots++) {
        struct error fault = {0};
        writer->file.error = &fault;
        json_rewind(writer->json, &start);
        bool fits =
            bin1_visit(&writer->file, 0, (*roots)->size) && write_structure(writer, *roots, 0);
        writer->file.error = error;
        if (fits)
            return true;
        if (likeliest.code == 0 || writer->json->out->size > furthest) {
            likeliest = fault;
            furthest = writer->json->out->size;
        }
    }
    error_copy(error, &likeliest);
    return error_prefix(error, "no known layout fits: ");
}

static void write_outline(const struct bin1_writer *writer)
{
    struct json *json = writer->json;
    json_begin_object(json);
    json_put_number(json, "size", (int64_t)writer->file.data.size);
    json_key(json, "types");
    json_begin_array(json);
    for (size_t i = 0; i < writer->file.type_count; i++)
        json_text(json, writer->file.type_names[i]);
    json_end_array(json);
    json_end_object(json);
}

bool bin1_write(const struct document *document)
{
    struct bin1_writer writer = {.context = document->context, .json = document->json};
    bool is_written = bin1_open(&writer.file, document->bytes, document->error);
    if (is_written && document->roots)
        is_written = write_root(&writer, document->roots, document->error);
    else if (is_written)
        write_outline(&writer);
    bin1_close(&writer.file);
    return is_written;
}
