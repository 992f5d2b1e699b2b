#include "decima/fields/elements.h"

#include <inttypes.h>

#include "decima/fields/values.h"

struct elements elements_of(struct decoder *decoder, const struct object *object, const char *field)
{
    const struct type *class = group_of(decoder->core, object)->type;
    struct elements none = {decoder, object};
    if (!class || !object_is_located(object) || !decoder_check(decoder, object))
        return none;
    if (!field)
        return (struct elements){decoder, object, class, 1, .end = object->offset};

    const struct type *array = decoder_open_field(decoder, object, field);
    if (!array || array->kind != TYPE_ARRAY)
        return none;
    size_t count = cursor_count(decoder->in, values_read_count(decoder), 1, "elements");
    return (struct elements){decoder, object, array->item, count,
                             .end = cursor_offset(decoder->in)};
}

static struct decoder *go_to_element(const struct elements *elements)
{
    decoder_start(elements->decoder, elements->object);
    cursor_seek(elements->decoder->in, elements->start);
    return elements->decoder;
}

bool elements_next(struct elements *elements)
{
    if (elements->left == 0)
        return false;
    elements->start = elements->end;
    if (--elements->left == 0)
        return true;
    bool is_skipped = decoder_read_value(go_to_element(elements), elements->type);
    elements->end = cursor_offset(elements->decoder->in);
    return is_skipped;
}

struct bytes element_text(const struct elements *elements, const char *field)
{
    struct decoder *decoder = go_to_element(elements);
    const struct type *type =
        field ? decoder_seek_field(decoder, elements->type, field) : elements->type;
    enum type_kind kind = type ? type->kind : TYPE_UNKNOWN;
    if (kind == TYPE_STRING || kind == TYPE_WIDE_STRING)
        return values_read_string(decoder, type);
    if (kind != TYPE_ENUM && kind != TYPE_SIGNED)
        return bytes_of("", 0);

    int64_t value = cursor_signed(decoder->in, type->size);
    const char *name = kind == TYPE_ENUM ? database_enum_name(type, (uint64_t)value) : NULL;
    if (name)
        return bytes_of_string(name);
    buffer_rewind(&decoder->wide_text, 0);
    buffer_printf(&decoder->wide_text, "%" PRId64, value);
    return buffer_bytes(&decoder->wide_text);
}

const struct object *element_target(const struct elements *elements)
{
    return elements->type->kind == TYPE_POINTER
               ? values_read_reference(go_to_element(elements)).target
               : NULL;
}
