#include "format/record.h"

#include <assert.h>

const struct record_type record_bool = {RECORD_BOOL, 1};
const struct record_type record_f32 = {RECORD_FLOAT, 4};
const struct record_type record_f64 = {RECORD_FLOAT, 8};
const struct record_type record_guid = {RECORD_GUID, 16};
const struct record_type record_i8 = {RECORD_SIGNED, 1};
const struct record_type record_i16 = {RECORD_SIGNED, 2};
const struct record_type record_i32 = {RECORD_SIGNED, 4};
const struct record_type record_i64 = {RECORD_SIGNED, 8};
const struct record_type record_u8 = {RECORD_UNSIGNED, 1};
const struct record_type record_u16 = {RECORD_UNSIGNED, 2};
const struct record_type record_u32 = {RECORD_UNSIGNED, 4};
const struct record_type record_u64 = {RECORD_UNSIGNED, 8};
const struct record_type record_bool32 = {RECORD_BOOL, 4};
const struct record_type record_hash32 = {RECORD_HASH, 4};
const struct record_type record_hash64 = {RECORD_HASH, 8};
const struct record_type record_vector2 = {RECORD_VECTOR, 8};
const struct record_type record_vector3 = {RECORD_VECTOR, 12};
const struct record_type record_vector4 = {RECORD_VECTOR, 16};

static void write_scalar(struct json *json, const struct record_type *type, struct cursor *in)
{
    bool is_wide = type->size == sizeof(uint64_t);
    if (type->kind == RECORD_BOOL)
        json_bool(json, cursor_unsigned(in, type->size) != 0);
    else if (type->kind == RECORD_HASH)
        document_write_hash(json, cursor_unsigned(in, type->size), type->size);
    else if (type->kind == RECORD_VECTOR)
        document_write_vector(json, in, type->size / sizeof(float));
    else if (type->kind == RECORD_GUID)
        json_guid(json, in);
    else if (type->kind == RECORD_FLOAT && is_wide)
        json_double(json, cursor_f64(in));
    else if (type->kind == RECORD_FLOAT)
        json_float(json, cursor_f32(in));
    else if (type->kind == RECORD_SIGNED)
        (is_wide ? json_int64 : json_number)(json, cursor_signed(in, type->size));
    else if (is_wide)
        json_uint64(json, cursor_u64(in));
    else
        json_number(json, (int64_t)cursor_unsigned(in, type->size));
}

bool record_write(struct record_writer *writer, struct record_field field, uint64_t at)
{
    static void (*const begin[])(struct json * json) = {
        [RECORD_OBJECT] = json_begin_object,
        [RECORD_LINE_OBJECT] = json_begin_line_object,
        [RECORD_TUPLE] = json_begin_array,
        [RECORD_LINE_TUPLE] = json_begin_line_array,
    };
    const struct record_type *type = field.type;
    if (field.array_depth > 0 || type->kind >= RECORD_FIRST_CUSTOM) {
        assert(writer->write_custom);
        return writer->write_custom(writer, field, at);
    }
    if (!type->fields) {
        cursor_seek(&writer->in, at);
        write_scalar(writer->json, type, &writer->in);
        return cursor_ok(&writer->in);
    }
    begin[type->kind](writer->json);
    if (!record_put_fields(writer, type->fields, at))
        return false;
    (type->kind >= RECORD_TUPLE ? json_end_array : json_end_object)(writer->json);
    return true;
}

bool record_put_fields(struct record_writer *writer, const struct record_field *fields, uint64_t at)
{
    for (; fields->type; fields++) {
        if (fields->name)
            json_key(writer->json, fields->name);
        if (!record_write(writer, *fields, at + fields->offset))
            return false;
    }
    return true;
}

void record_put(const struct document *document, const struct record_field *fields, uint64_t at)
{
    record_put_fields(&(struct record_writer){document->json, document_at(document, 0)}, fields,
                      at);
}
