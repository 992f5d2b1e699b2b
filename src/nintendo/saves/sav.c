/*
 * A save of Tears of the Kingdom:
 *
 *     u32 0x01020304, u32 version, u32 offset of the data, at 20 pairs of u32 up to that offset
 *
 * A pair that starts with 0 gives the type of those that follow. Any other is a flag: the
 * MurmurHash3 of its name, and its value or the offset of that. Each odd type is an array of the
 * one before: a u32 count and the elements.
 */
#include <stdio.h>

#include "base/memory.h"
#include "base/murmur3.h"
#include "format/formats.h"
#include "format/hashed_names.h"
#include "nintendo/header.h"
#include "nintendo/saves/cai.h"
#include "text/text.h"

#define MAGIC "\x04\x03\x02\x01"

enum {
    DATA_OFFSET = 8,
    PAIRS = 0x20,
    PAIR_SIZE = 8,
    TYPE_BOOL_ARRAY = 1, /* its elements are bits */
    TYPE_ENUM = 6,
    TYPE_ENUM_ARRAY = 7,
};

enum value_kind {
    KIND_BOOL,
    KIND_INT,
    KIND_UINT,
    KIND_FLOAT,
    KIND_ENUM, /* up to here, a value is in its pair */
    KIND_VECTOR,
    KIND_STRING,
    KIND_WIDE_STRING,
    KIND_BINARY, /* a u32 size, and the bytes */
    KIND_INT64,
    KIND_UINT64,
    KIND_KEYS, /* u64, up to a zero */
};

/* For each even type. */
static const struct type {
    const char *name;
    enum value_kind kind;
    uint8_t size;
} types[] = {
    {"Bool", KIND_BOOL, 4},
    {"Int", KIND_INT, 4},
    {"Float", KIND_FLOAT, 4},
    {"Enum", KIND_ENUM, 4},
    {"Vector2", KIND_VECTOR, 8},
    {"Vector3", KIND_VECTOR, 12},
    {"String16", KIND_STRING, 16},
    {"String32", KIND_STRING, 32},
    {"String64", KIND_STRING, 64},
    {"Binary", KIND_BINARY, 4},
    {"UInt", KIND_UINT, 4},
    {"Int64", KIND_INT64, 8},
    {"UInt64", KIND_UINT64, 8},
    {"WString16", KIND_WIDE_STRING, 32},
    {"WString32", KIND_WIDE_STRING, 64},
    {"WString64", KIND_WIDE_STRING, 128},
    {"Bool64bitKey", KIND_KEYS, 8},
};

struct save {
    struct document *document;
    struct json *json;
    struct hashed_names names;
    uint64_t end; /* of the pairs */
};

static void add_hashes(struct save *save)
{
    struct document *document = save->document;
    uint32_t type = 0;
    for (uint64_t at = PAIRS; at < save->end && document_ok(document); at += PAIR_SIZE) {
        uint32_t hash = document_u32(document, at);
        uint32_t value = document_u32(document, at + 4);
        if (hash == 0) {
            type = value;
            continue;
        }
        hashed_names_add(&save->names, hash);
        if (type == TYPE_ENUM)
            hashed_names_add(&save->names, value);
        if (type != TYPE_ENUM_ARRAY)
            continue;
        /* Writing the flag reports any error. */
        struct cursor in = cursor_over(document->file, ORDER_LITTLE, &(struct error){0});
        size_t count = cursor_count(&in, cursor_u32_at(&in, value), 4, "");
        document->work += count * HASH_TEXT_SIZE;
        for (size_t i = 0; i < count; i++)
            hashed_names_add(&save->names, cursor_u32(&in));
    }
}

static void write_wide_string(struct json *json, struct bytes field)
{
    size_t size = 0;
    while (size < field.size && load_u16(field.data + size, ORDER_LITTLE) != 0)
        size += 2;
    char storage[2 * UINT8_MAX];
    struct buffer text = buffer_over(storage, sizeof storage, sizeof storage);
    text_append_utf16(&text, bytes_of(field.data, size), ORDER_LITTLE);
    json_text(json, buffer_bytes(&text));
}

static void write_binary(struct document *document, struct bytes data)
{
    document->work += data.size;
    if (bytes_start_with(data, CAI_MAGIC))
        document_write_part(document, data, cai_write);
    else
        json_byte_array(document->json, data);
}

static void write_keys(const struct document *document, struct cursor *in)
{
    json_begin_array(document->json);
    for (uint64_t key; document_ok(document) && (key = cursor_u64(in)) != 0;)
        document_write_hash(document->json, key, sizeof key);
    json_end_array(document->json);
}

static void write_value(struct save *save, const struct type *type, struct cursor *in)
{
    struct json *json = save->json;
    char storage[HASH_TEXT_SIZE];
    switch (type->kind) {
    case KIND_BOOL:
        json_bool(json, cursor_u32(in) != 0);
        break;
    case KIND_INT:
        json_number(json, cursor_signed(in, 4));
        break;
    case KIND_UINT:
        json_number(json, cursor_u32(in));
        break;
    case KIND_FLOAT:
        json_float(json, cursor_f32(in));
        break;
    case KIND_ENUM:
        json_text(json, hashed_names_text(&save->names, cursor_u32(in), storage));
        break;
    case KIND_VECTOR:
        document_write_vector(json, in, type->size / sizeof(float));
        break;
    case KIND_STRING:
        json_text(json, document_padded_string(save->document, cursor_offset(in), type->size));
        cursor_skip(in, type->size);
        break;
    case KIND_WIDE_STRING:
        write_wide_string(json, cursor_bytes(in, type->size));
        break;
    case KIND_BINARY:
        write_binary(save->document, cursor_bytes(in, cursor_u32(in)));
        break;
    case KIND_INT64:
        json_int64(json, cursor_signed(in, 8));
        break;
    case KIND_UINT64:
        json_uint64(json, cursor_u64(in));
        break;
    case KIND_KEYS:
        write_keys(save->document, in);
        break;
    }
}

/* It shares its flag's line, so that grep for the name shows it. */
static void write_array(struct save *save, uint32_t number, struct cursor *in)
{
    const struct type *type = &types[number / 2];
    uint64_t count = cursor_u32(in);
    (type->kind == KIND_BINARY ? json_begin_array : json_begin_line_array)(save->json);
    if (number == TYPE_BOOL_ARRAY) {
        struct bytes bits = cursor_bytes(in, (count + 7) / 8);
        for (uint64_t i = 0; i < count && cursor_ok(in) && document_ok(save->document); i++)
            json_bool(save->json, bits.data[i / 8] >> i % 8 & 1);
    } else {
        count = cursor_count(in, count, type->size, "elements");
        for (uint64_t i = 0; i < count && document_ok(save->document); i++)
            write_value(save, type, in);
    }
    json_end_array(save->json);
}

static void write_flag(struct save *save, uint32_t type, uint64_t slot)
{
    struct document *document = save->document;
    struct json_mark mark = json_mark(save->json);
    bool is_in_pair = type % 2 == 0 && types[type / 2].kind <= KIND_ENUM;
    struct cursor in = document_at(document, is_in_pair ? slot : document_u32(document, slot));
    if (type % 2 == 0)
        write_value(save, &types[type / 2], &in);
    else
        write_array(save, type, &in);
    document_recover_value(document, &mark);
}

static void write_flags(struct save *save, uint32_t type, uint64_t start, uint64_t end)
{
    struct document *document = save->document;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_begin_object(save->json);
    for (uint64_t at = start; at < end && document_ok(document); at += PAIR_SIZE) {
        char storage[HASH_TEXT_SIZE];
        uint32_t hash = document_u32(document, at);
        key_set_write(&keys, save->json, hashed_names_text(&save->names, hash, storage));
        write_flag(save, type, at + 4);
    }
    json_end_object(save->json);
}

/* Writes the flags that follow the pair at `at`, and returns where they end. */
static uint64_t put_type(struct save *save, struct key_set *keys, uint64_t at)
{
    struct document *document = save->document;
    uint32_t type = document_u32(document, at) == 0 ? document_u32(document, at + 4) : UINT32_MAX;
    uint64_t end = at + PAIR_SIZE;
    while (end < save->end && document_u32(document, end) != 0)
        end += PAIR_SIZE;
    bool is_known = type <= 2 * (COUNT_OF(types) - 1);
    char name[NAME_SIZE] = "Unknown";
    if (is_known)
        snprintf(name, sizeof name, "%s%s", types[type / 2].name, type % 2 == 0 ? "" : "Array");
    key_set_write(keys, save->json, bytes_of_string(name));
    struct json_mark mark = json_mark(save->json);
    if (is_known)
        write_flags(save, type, at + PAIR_SIZE, end);
    else
        format_error(document->error, at, "these flags are of no known type");
    document_recover_value(document, &mark);
    return end;
}

static void put_flags(struct document *document)
{
    struct save save = {
        document, document->json, {murmur3_32}, document_u32(document, DATA_OFFSET)};
    add_hashes(&save);
    hashed_names_offer_lists(&save.names, document->subject->context);
    SCOPED(key_set_free) struct key_set keys = {0};
    if (!hashed_names_has_any(&save.names))
        json_put_string(save.json, "no_names",
                        "no data file has these flags' names; give a list of them, one a line, "
                        "with -o data=FILE");
    json_put_object(save.json, "flags");
    for (uint64_t at = PAIRS; at < save.end && document_ok(document);)
        at = put_type(&save, &keys, at);
    json_end_object(save.json);
    hashed_names_free(&save.names);
}

static void refuse(struct document *document)
{
    document_unsupported(document, "only the saves of Tears of the Kingdom are decoded");
}

static void write_save(struct document *document)
{
    static const struct record_field fields[] = {{"version", 4, &record_u32}, {0}};
    if (bytes_start_with(document->file, MAGIC))
        header_write(document, &(struct header){"SAV", .fields = fields, .put_body = put_flags});
    else
        header_write(document, &(struct header){"SAV", .put_body = refuse});
}

const struct reader sav_reader = {
    .name = "SAV",
    .extensions = EXTENSIONS(".sav"),
    .views = VIEWS({".json", LIST_JSON, .write = write_save}),
};
