#include "decima/fields/values.h"

#include <inttypes.h>

#include "text/text.h"

#define UNKNOWN_KIND "references of kind %u have no known layout"

enum {
    VARINT_U32 = 0x80,
    VARINT_U16 = 0x81,
};

uint32_t values_read_varint(struct cursor *in)
{
    uint8_t first = cursor_u8(in);
    if (first == VARINT_U32)
        return cursor_u32(in);
    return first == VARINT_U16 ? cursor_u16(in) : first;
}

uint32_t values_read_index(struct cursor *in, size_t choices, const char *what)
{
    unsigned width = choices <= 0x100 ? 1 : 2;
    uint32_t index = (uint32_t)cursor_unsigned(in, choices <= 0x10000 ? width : 4);
    if (index < choices)
        return index;
    cursor_fail(in, "there is no %s %" PRIu32 " among %zu", what, index, choices);
    return 0;
}

uint32_t values_read_count(struct decoder *decoder)
{
    return decoder->core->generation == GENERATION_ATOMS ? values_read_varint(decoder->in)
                                                         : cursor_u32(decoder->in);
}

/* CRC-32C, but from 0, not inverted, and cut to 31 bits. Only `-o verify` needs it. */
static uint32_t string_checksum(struct bytes text)
{
    uint32_t crc = 0;
    for (size_t i = 0; i < text.size; i++) {
        crc ^= text.data[i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1 ? 0x82F63B78 : 0);
    }
    return crc & INT32_MAX;
}

static struct bytes read_checked_string(struct decoder *decoder)
{
    uint32_t length = cursor_u32(decoder->in);
    uint32_t checksum = length > 0 ? cursor_u32(decoder->in) : 0;
    struct bytes text = cursor_text(decoder->in, length);
    if (decoder->core->verifies && string_checksum(text) != checksum)
        cursor_fail(decoder->in, "a string does not match its checksum");
    return text;
}

static struct bytes read_wide_string(struct decoder *decoder)
{
    struct bytes units = cursor_text(decoder->in, (uint64_t)cursor_u32(decoder->in) * 2);
    buffer_rewind(&decoder->wide_text, 0);
    text_append_utf16(&decoder->wide_text, units, decoder->in->order);
    if (decoder->wide_text.failed)
        cursor_fail(decoder->in, "a string is too long");
    return buffer_bytes(&decoder->wide_text);
}

static struct bytes read_atom(struct decoder *decoder, const char *type_name)
{
    const struct string_table *table = core_find_table(decoder->core, type_name);
    uint32_t index = values_read_index(decoder->in, table ? table->count : 0, type_name);
    return table && cursor_ok(decoder->in) ? table->strings[index] : bytes_of("", 0);
}

struct bytes values_read_string(struct decoder *decoder, const struct type *type)
{
    bool is_wide = type && type->kind == TYPE_WIDE_STRING;
    if (decoder->core->generation == GENERATION_ATOMS)
        return read_atom(decoder, type ? type->name : "String");
    if (decoder->core->generation == GENERATION_FRAMES)
        return is_wide ? read_wide_string(decoder) : read_checked_string(decoder);
    uint32_t index = cursor_u32(decoder->in);
    if (index == 0)
        return bytes_of("", 0);
    struct bytes text =
        is_wide ? read_wide_string(decoder) : cursor_text(decoder->in, cursor_u32(decoder->in));
    if (decoder->on_string && cursor_ok(decoder->in))
        decoder->on_string(decoder->argument, type, index, text);
    return text;
}

static void write_uuid(struct json *json, const uint8_t *uuid)
{
    char text[KEY_SIZE + 2] = "\"";
    char *end = uuid_write(text + 1, uuid);
    *end++ = '"';
    json_verbatim(json, bytes_of(text, (size_t)(end - text)));
}

static void write_target(struct json *json, const struct core *core, const struct object *target)
{
    char key[KEY_SIZE + 2] = "\"";
    char *end = core_key_write(key + 1, target);
    *end++ = '"';
    json_verbatim(json, bytes_of(key, (size_t)(end - key)));
    json_key_quoted(json, bytes_of_string("\"type\""));
    json_text(json, group_of(core, target)->name);
}

void values_write_reference(struct decoder *decoder, const struct object_reference *reference,
                            const char *kind)
{
    struct json *json = decoder->json;
    if (reference->is_null) {
        json_null(json);
        return;
    }
    json_begin_line_object(json);
    json_key_quoted(json, bytes_of_string("\"$ref\""));
    if (reference->target)
        write_target(json, decoder->core, reference->target);
    else
        write_uuid(json, reference->uuid);
    if (reference->path.size > 0) {
        char storage[256];
        SCOPED(buffer_free) struct buffer file = buffer_over(storage, sizeof storage, SIZE_MAX);
        buffer_append(&file, reference->path.data, reference->path.size);
        buffer_append_string(&file, ".core");
        json_put_text(json, "file", buffer_bytes(&file));
    }
    if (kind)
        json_put_string(json, "kind", kind);
    json_end_object(json);
}

/* Returns the "kind" for the JSON, or NULL for a plain link. */
static const char *read_uuid_reference(struct decoder *decoder, struct object_reference *reference)
{
    enum {
        NONE = 0,
        LOCAL = 1,
        EXTERNAL = 2,
        STREAMING = 3,
        BY_UUID = 5,
    };
    unsigned kind = cursor_u8(decoder->in);
    reference->is_null = kind == NONE;
    if (kind > STREAMING && kind != BY_UUID)
        cursor_fail(decoder->in, UNKNOWN_KIND, kind);
    if (kind != NONE)
        cursor_copy(decoder->in, reference->uuid, UUID_SIZE);
    if (kind == EXTERNAL || kind == STREAMING)
        reference->path = read_checked_string(decoder);
    else if (kind != NONE)
        reference->target = core_find_uuid(decoder->core, reference->uuid);
    if (kind == STREAMING)
        return "streaming";
    return kind == BY_UUID ? "uuid" : NULL;
}

/* Usually a UUID as 32 hex digits, with each four bytes reversed. Any other id stays text. */
static void decode_external_id(struct decoder *decoder, struct object_reference *reference)
{
    struct bytes id = cursor_text(decoder->in, values_read_varint(decoder->in));
    uint8_t uuid[UUID_SIZE];
    bool is_uuid =
        id.size == 2 * sizeof uuid && text_parse_hex((const char *)id.data, uuid, sizeof uuid);
    for (size_t i = 0; is_uuid && i < UUID_SIZE; i += 4)
        store_u32(reference->uuid + i, load_u32(uuid + i, ORDER_BIG), ORDER_LITTLE);
    if (!is_uuid)
        reference->text_id = id;

    if (decoder->json && is_uuid) {
        values_write_reference(decoder, reference, NULL);
    } else if (decoder->json) {
        json_begin_line_object(decoder->json);
        json_put_text(decoder->json, "$ref", id);
        json_end_object(decoder->json);
    }
}

/* The form of an id in 2.12 is not known, so these strings are written as they are. */
static void decode_cache_reference(struct decoder *decoder)
{
    static const char *const keys[] = {"cache_hash",  "cache_path",   "source_name", "source_type",
                                       "source_path", "source_index", NULL};
    struct json *json = decoder->json;
    if (json) {
        json_begin_line_object(json);
        json_key(json, "$ref");
        json_null(json);
    }
    for (const char *const *key = keys; *key; key++) {
        struct bytes text = cursor_text(decoder->in, cursor_u32(decoder->in));
        if (json)
            json_put_text(json, *key, text);
    }
    if (json)
        json_end_object(json);
}

static void read_local_reference(struct decoder *decoder, struct object_reference *reference)
{
    const struct core *core = decoder->core;
    uint32_t number = core->generation == GENERATION_ATOMS
                          ? values_read_index(decoder->in, core->object_count + 1, "object")
                          : cursor_u32(decoder->in);
    if (number > core->object_count)
        cursor_fail(decoder->in, "there is no object %" PRIu32 " among %zu", number,
                    core->object_count);
    else if (number > 0)
        reference->target = &core->objects[number - 1];
    reference->is_null = !reference->target;
}

static struct object_reference read_reference(struct decoder *decoder)
{
    enum {
        LOCAL = 0,
        EXTERNAL_LINK = 1,
        EXTERNAL = 2,
    };
    enum generation generation = decoder->core->generation;
    struct object_reference reference = {0};
    const char *kind_name = NULL;
    unsigned kind = generation == GENERATION_FRAMES ? LOCAL : cursor_u8(decoder->in);
    if (generation == GENERATION_FRAMES) {
        kind_name = read_uuid_reference(decoder, &reference);
    } else if (kind == LOCAL) {
        read_local_reference(decoder, &reference);
    } else if (kind != EXTERNAL) {
        decoder->hit_unknown_layout = kind == EXTERNAL_LINK;
        cursor_fail(decoder->in, UNKNOWN_KIND, kind);
    } else if (generation == GENERATION_ATOMS) {
        decode_external_id(decoder, &reference);
        return reference;
    } else {
        decode_cache_reference(decoder);
        reference.is_null = true;
        return reference;
    }
    if (decoder->json)
        values_write_reference(decoder, &reference, kind_name);
    return reference;
}

struct object_reference values_read_reference(struct decoder *decoder)
{
    struct object_reference reference = read_reference(decoder);
    if (decoder->on_reference && !reference.is_null && cursor_ok(decoder->in))
        decoder->on_reference(decoder->argument, &reference);
    return reference;
}

static void write_integer(struct json *json, int64_t value, const struct type *type)
{
    if (type->size < 8)
        json_number(json, value);
    else if (type->kind == TYPE_SIGNED || type->kind == TYPE_ENUM)
        json_int64(json, value);
    else
        json_uint64(json, (uint64_t)value);
}

static void write_flags(struct json *json, uint64_t value, const struct type *type)
{
    json_begin_line_array(json);
    for (size_t i = 0; i < type->value_count; i++) {
        /* Members that combine others would name the same bits twice. */
        uint64_t bit = (uint64_t)type->values[i].value & enum_mask(type);
        if ((value & bit) != 0 && (bit & (bit - 1)) == 0) {
            json_string(json, type->values[i].name);
            value &= ~bit;
        }
    }
    const char *name = value != 0 ? database_enum_name(type, value) : NULL;
    if (name)
        json_string(json, name);
    else if (value != 0)
        write_integer(json, (int64_t)value, type);
    json_end_array(json);
}

static void write_float(struct json *json, struct cursor *in, unsigned size)
{
    if (size == 4)
        json_float(json, cursor_f32(in));
    else if (size == 8)
        json_double(json, cursor_f64(in));
    else
        json_half(json, cursor_u16(in));
}

static void write_number(struct json *json, struct cursor *in, const struct type *type)
{
    bool is_signed = type->kind == TYPE_SIGNED || type->kind == TYPE_ENUM;
    int64_t value =
        is_signed ? cursor_signed(in, type->size) : (int64_t)cursor_unsigned(in, type->size);
    const char *name = type->kind == TYPE_ENUM ? database_enum_name(type, (uint64_t)value) : NULL;
    if (name)
        json_string(json, name);
    else if (type->kind == TYPE_FLAGS)
        write_flags(json, (uint64_t)value, type);
    else if (type->kind == TYPE_BOOL && value <= 1)
        json_bool(json, value != 0);
    else
        write_integer(json, value, type);
}

void values_decode_scalar(struct decoder *decoder, const struct type *type)
{
    struct json *json = decoder->json;
    struct cursor *in = decoder->in;
    if (type->size > 0 && !json) {
        cursor_skip(in, type->size);
        return;
    }
    switch (type->kind) {
    case TYPE_FLOAT:
        write_float(json, in, type->size);
        break;
    case TYPE_BYTES:
        json_hex(json, cursor_bytes(in, type->size));
        break;
    case TYPE_UUID: {
        const uint8_t *uuid = cursor_take(in, UUID_SIZE);
        if (uuid && json)
            write_uuid(json, uuid);
        break;
    }
    case TYPE_STRING:
    case TYPE_WIDE_STRING: {
        struct bytes text = values_read_string(decoder, type);
        if (json)
            json_text(json, text);
        break;
    }
    case TYPE_POINTER:
        values_read_reference(decoder);
        break;
    case TYPE_UNKNOWN:
        decoder->hit_unknown_layout = true;
        cursor_fail(in, "the type %.80s has no known encoding", type->name);
        break;
    default:
        write_number(json, in, type);
    }
}
