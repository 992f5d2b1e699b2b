/*
 * A type's digest is the MurmurHash3 of lines like these, and its id is the first half of that:
 *
 *     RTTIBinaryVersion: 2, Type: NAME
 *     Attr: DIGEST CATEGORY NAME FLAGS      for each stored field of a class
 *     NAME VERSION FLAGS                    and the same for each base, indented
 *     Enum-Size: N
 *     Enumeration-Value: VALUE NAME
 *     Contained-Type: DIGEST
 */
#include "decima/types/compile.h"

#include "base/bounds.h"
#include "base/key_index.h"
#include "base/memory.h"
#include "text/decimal.h"
#include "text/text.h"

enum {
    HASHED_FIELD_FLAGS = 0xDEB,
};

enum digest_state {
    DIGEST_NONE,
    DIGEST_IN_PROGRESS,
    DIGEST_DONE,
};

static void append_flat_name(struct buffer *text, const char *name)
{
    for (; *name != '\0'; name++) {
        if (*name != '>')
            buffer_append_byte(text, *name == '<' ? '_' : (uint8_t)*name);
    }
}

static void append_digest(struct buffer *text, const char *label, const struct type *type)
{
    char digits[2 * sizeof type->digest.bytes];
    text_write_hex(digits, type->digest.bytes, sizeof type->digest.bytes);
    buffer_append_string(text, label);
    buffer_append(text, digits, sizeof digits);
}

static void append_word(struct buffer *text, const char *word)
{
    buffer_append_byte(text, ' ');
    buffer_append_string(text, word);
}

static void append_number(struct buffer *text, int64_t number)
{
    char digits[DECIMAL_SIZE];
    *decimal_signed(digits, number) = '\0';
    append_word(text, digits);
}

static uint32_t effective_flags(const struct type *class)
{
    uint32_t flags = class->flags;
    for (size_t i = 0; flags == 0 && i < class->base_count; i++)
        flags = effective_flags(class->bases[i].type);
    return flags;
}

static void append_hex_number(struct buffer *text, uint32_t number)
{
    buffer_append_byte(text, ' ');
    for (int shift = 28; shift >= 0; shift -= 4) {
        if (number >> shift != 0 || shift == 0)
            buffer_append_byte(text, (uint8_t) "0123456789ABCDEF"[number >> shift & 15]);
    }
}

static void append_ancestry(struct buffer *text, const struct type *type, unsigned depth)
{
    for (unsigned i = 0; i < depth; i++)
        buffer_append_string(text, "  ");
    append_flat_name(text, type->name);
    append_hex_number(text, type->version);
    append_hex_number(text, effective_flags(type));
    buffer_append_byte(text, '\n');
    for (size_t i = 0; i < type->base_count; i++)
        append_ancestry(text, type->bases[i].type, depth + 1);
}

static bool is_container(const struct type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_HASHED_ARRAY;
}

static void append_description(struct buffer *text, const struct type *type)
{
    buffer_append_byte(text, '\n');
    for (size_t i = 0; i < type->field_count; i++) {
        const struct field *field = type->fields[FIELDS_SORTED][i];
        append_digest(text, "Attr: ", field->type);
        append_word(text, field->category[0] != '\0' ? field->category : "(none)");
        append_word(text, field->name);
        append_number(text, field->flags & HASHED_FIELD_FLAGS);
        buffer_append_byte(text, '\n');
    }
    append_ancestry(text, type, 0);
    if (type->kind == TYPE_ENUM)
        buffer_printf(text, "Enum-Size: %u\n", type->size);
    for (size_t i = 0; i < type->value_count; i++) {
        buffer_append_string(text, "Enumeration-Value:");
        append_number(text, type->values[i].value);
        append_word(text, type->values[i].name);
        buffer_append_byte(text, '\n');
    }
    if (is_container(type)) {
        append_digest(text, "Contained-Type: ", type->item);
        buffer_append_byte(text, '\n');
    }
}

static bool hash_description(struct type *type, bool is_whole, struct buffer *text,
                             struct error *error)
{
    buffer_rewind(text, 0);
    buffer_append_string(text, "RTTIBinaryVersion: 2, Type: ");
    append_flat_name(text, type->name);
    if (is_whole)
        append_description(text, type);
    type->digest = murmur3(buffer_bytes(text));
    return buffer_check(text, error);
}

static bool compute_digest(struct type *type, unsigned depth, struct buffer *text,
                           struct error *error)
{
    /* A type that contains itself is hashed there by its first line only. */
    if (type->digest_state != DIGEST_NONE)
        return type->digest_state == DIGEST_DONE || hash_description(type, false, text, error);
    if (depth > MAX_VALUE_DEPTH)
        return format_error(error, NO_OFFSET, "type %.80s is nested too deeply", type->name);
    type->digest_state = DIGEST_IN_PROGRESS;
    for (size_t i = 0; i < type->field_count; i++) {
        if (!compute_digest(type->fields[FIELDS_SORTED][i]->type, depth + 1, text, error))
            return false;
    }
    if (is_container(type) && !compute_digest(type->item, depth + 1, text, error))
        return false;
    type->digest_state = DIGEST_DONE;
    return hash_description(type, true, text, error);
}

static bool index_ids(struct database *database, struct buffer *text, struct error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < database->names.count; i++) {
        struct type *type = database->types[i];
        if (!type || !type->uuid_field)
            continue;
        if (!compute_digest(type, 0, text, error))
            return false;
        if (!ARRAY_RESERVE(database->ids, database->id_capacity, count + 1))
            return error_no_memory(error);
        database->ids[count++] = (struct type_id){load_u64(type->digest.bytes, ORDER_LITTLE), type};
    }
    return key_index_build(&database->id_index, KEY_COLUMN(database->ids, id), count, FIRST_WINS) ||
           error_no_memory(error);
}

bool type_ids_compute(struct database *database, struct error *error)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(MIB);
    return index_ids(database, &text, error);
}
