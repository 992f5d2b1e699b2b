#include "decima/models/value.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/bounds.h"
#include "decima/fields/values.h"
#include "decima/views/views.h"

/* Objects may be shared any number of times, so their size does not bound the work. */
#define MAX_WORK (256 * MIB)

enum {
    WORK_PER_READ = 64, /* besides one for each byte passed over */
};

static struct value nothing(struct value value)
{
    value.type = NULL;
    return value;
}

bool value_fail(struct value value, const char *format, ...)
{
    char text[ERROR_TEXT_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    char key[KEY_SIZE];
    *core_key_write(key, value.object) = '\0';
    return value.walk->error->code == 0 &&
           format_error(value.walk->error, NO_OFFSET, "%s%s%s: %s", key, value.path ? " of " : "",
                        value.path ? value.path : "", text);
}

bool value_check(struct value value)
{
    struct walk *walk = value.walk;
    struct decoder *decoder = value.decoder;
    if (cursor_ok(decoder->in)) {
        walk->work += WORK_PER_READ;
    } else if (is_format_error(&decoder->error)) {
        struct error fault = decoder_fault(decoder);
        char text[ERROR_TEXT_SIZE];
        value_fail(value, "%s", error_describe(&fault, text));
    } else if (walk->error->code == 0) {
        *walk->error = decoder->error;
    }
    return walk->error->code == 0;
}

/* The same after passing over values, whose bytes count as work. */
static bool check_skipped(struct value value)
{
    if (cursor_ok(value.decoder->in))
        value.walk->work += cursor_offset(value.decoder->in) - value.offset;
    return value_check(value);
}

static bool seek(struct value value, enum type_kind kind)
{
    if (!value.type || value.type->kind != kind || value.walk->error->code != 0)
        return false;
    if (value.walk->work > MAX_WORK)
        return format_error(value.walk->error, NO_OFFSET,
                            "it passes the limits on the size of a model");
    decoder_start(value.decoder, value.object);
    cursor_seek(value.decoder->in, value.offset);
    return true;
}

static struct value at_start(struct value value)
{
    const struct core *core = value.decoder->core;
    value.type = core->choice.file_name ? group_of(core, value.object)->type : NULL;
    value.offset = value.object->offset;
    if (!value.type || !object_is_located(value.object)) {
        value_fail(value, "no type database describes it");
        return nothing(value);
    }
    return value;
}

struct value value_of_subject(struct walk *walk, struct decoder *decoder)
{
    return at_start((struct value){walk, .decoder = decoder, object_of(walk->subject)});
}

bool value_is(struct value value, const char *class_name)
{
    return value.type && strcmp(value.type->name, class_name) == 0;
}

struct value value_field(struct value value, const char *name)
{
    if (!seek(value, TYPE_CLASS))
        return nothing(value);
    value.type = decoder_seek_field(value.decoder, value.type, name);
    if (!check_skipped(value))
        return nothing(value);
    value.offset = cursor_offset(value.decoder->in);
    return value;
}

struct value value_target(struct value reference)
{
    if (!seek(reference, TYPE_POINTER))
        return nothing(reference);
    struct linked_object link = links_read(&reference.walk->links, reference.decoder);
    if (!value_check(reference) || link.is_null)
        return nothing(reference);
    if (!link.object) {
        char uuid[KEY_SIZE];
        *uuid_write(uuid, link.uuid) = '\0';
        value_fail(reference, "it refers to %s%s%s, which is missing%s", uuid,
                   link.path ? " of " : "", link.path ? link.path : "",
                   link.path ? MERGE_ADVICE : "");
        return nothing(reference);
    }
    return at_start((struct value){reference.walk, .decoder = link.decoder, link.object,
                                   link.path ? link.path : reference.path});
}

struct value value_follow(struct value value, const char *name)
{
    return value_target(value_field(value, name));
}

struct value_list value_list(struct value value, const char *name)
{
    struct value array = value_field(value, name);
    struct value_list list = {nothing(array)};
    if (!seek(array, TYPE_ARRAY))
        return list;
    struct cursor *in = array.decoder->in;
    size_t count = cursor_count(in, values_read_count(array.decoder), 1, "elements");
    list.next.type = array.type->item;
    list.next.offset = cursor_offset(in);
    list.left = value_check(array) ? count : 0;
    return list;
}

bool value_next(struct value_list *list, struct value *item)
{
    struct value next = list->next;
    *item = nothing(next);
    if (list->left == 0 || !seek(next, next.type->kind))
        return false;
    decoder_read_value(next.decoder, next.type);
    list->left = check_skipped(next) ? list->left - 1 : 0;
    list->next.offset = cursor_offset(next.decoder->in);
    *item = cursor_ok(next.decoder->in) ? next : *item;
    return item->type != NULL;
}

/* NULL stands for the value itself. */
static struct value field_or_self(struct value value, const char *name)
{
    return name ? value_field(value, name) : value;
}

int64_t value_integer(struct value value, const char *name)
{
    struct value field = field_or_self(value, name);
    int64_t number = 0;
    if (seek(field, TYPE_SIGNED))
        number = cursor_signed(field.decoder->in, field.type->size);
    else if (seek(field, TYPE_UNSIGNED) || seek(field, TYPE_ENUM))
        number = (int64_t)cursor_unsigned(field.decoder->in, field.type->size);
    else
        return 0;
    return value_check(field) ? number : 0;
}

double value_real(struct value value, const char *name)
{
    struct value field = value_field(value, name);
    if (!seek(field, TYPE_FLOAT) || field.type->size < sizeof(float))
        return 0;
    struct cursor *in = field.decoder->in;
    double number = field.type->size == sizeof(double) ? cursor_f64(in) : cursor_f32(in);
    return value_check(field) ? number : 0;
}

const char *value_enum_name(struct value value, const char *name)
{
    struct value field = value_field(value, name);
    const char *found = field.type && field.type->kind == TYPE_ENUM
                            ? database_enum_name(field.type, (uint64_t)value_integer(field, NULL))
                            : NULL;
    return found ? found : "";
}

struct bytes value_string(struct value value, const char *name)
{
    struct value field = value_field(value, name);
    if (!seek(field, TYPE_STRING))
        return bytes_of("", 0);
    struct bytes text = values_read_string(field.decoder, field.type);
    return value_check(field) ? text : bytes_of("", 0);
}

struct bytes value_name(struct value object, char key[KEY_SIZE])
{
    struct bytes name = value_string(object, "Name");
    return name.size > 0 ? name : core_key_text(key, object.object);
}

struct bytes value_identity(const struct value *object)
{
    return bytes_of((const void *)&object->object, sizeof(const void *));
}

bool value_open_tail(struct value object, const char *class_name)
{
    if (!value_is(object, class_name))
        return value_fail(object, "a %s is missing", class_name);
    if (!seek(object, TYPE_CLASS))
        return false;
    decoder_seek_tail(object.decoder, object.object);
    return check_skipped(object);
}
