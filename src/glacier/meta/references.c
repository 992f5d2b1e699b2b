#include "glacier/meta/references.h"

#include <limits.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "glacier/meta/meta.h"
#include "glacier/meta/meta_json.h"
#include "glacier/names/hash_list.h"
#include "stream/stream_cursor.h"

bool references_parse(struct bytes meta, struct references *references, struct error *error)
{
    struct meta parsed;
    if (!meta_parse(meta, &parsed, error))
        return false;
    references->ids = memory_zeroed_or_error(parsed.reference_count, REFERENCE_SIZE, error);
    if (!references->ids)
        return false;
    references->count = parsed.reference_count;
    references->flags = (uint8_t *)(references->ids + references->count);
    references->is_known = true;
    for (size_t i = 0; i < references->count; i++) {
        references->ids[i] = meta_reference(&parsed, i);
        references->flags[i] = parsed.flags[i];
    }
    return true;
}

static bool parse_json(struct bytes bytes, struct references *references, struct error *error)
{
    SCOPED(buffer_free) struct buffer meta = buffer_empty(MAX_VIEW_SIZE);
    return meta_from_json(bytes, &meta, error) &&
           references_parse(buffer_bytes(&meta), references, error);
}

bool references_read(struct context *context, enum find_scope scope, const char *path,
                     struct references *references, struct error *error)
{
    static const struct {
        const char *suffix;
        bool (*parse)(struct bytes bytes, struct references *references, struct error *error);
    } forms[] = {{".meta", references_parse}, {".meta.json", parse_json}};

    for (size_t i = 0; i < COUNT_OF(forms) && !references->is_known; i++) {
        char name[PATH_MAX + sizeof ".meta.json"];
        snprintf(name, sizeof name, "%s%s", path, forms[i].suffix);
        SCOPED_STREAM struct stream *stream = context_open(context, scope, name, error);
        SCOPED(loan_return) struct loan loan = {0};
        if (stream && stream_borrow_all(stream, &loan, error))
            forms[i].parse(loan.bytes, references, error);
        if (error->code != 0)
            return error_prefix(error, "its %s file: ", forms[i].suffix);
    }
    return true;
}

void references_free(struct references *references)
{
    free(references->ids);
    free(references->fault);
}

static bool parse(const struct subject *subject, void *state, size_t *size, struct error *error)
{
    struct references *references = state;
    bool is_read = references_read(subject->context, FIND_BESIDE, subject->name, references, error);
    *size = references->count * REFERENCE_SIZE;
    return is_read;
}

static void clear(void *references)
{
    references_free(references);
}

const struct parser references_parser = {sizeof(struct references), parse, clear};

static struct reference reference_of(struct context *context, uint64_t id, char digits[ID_DIGITS])
{
    struct resource_title title = hash_list_find(context, id);
    resource_id_write(digits, id);
    return (struct reference){bytes_of(digits, ID_DIGITS),
                              title.is_path ? title.text : bytes_of("", 0),
                              .hint = title.is_path ? bytes_of("", 0) : title.text};
}

bool references_visit_self(struct context *context, struct reference_sink *sink, uint64_t id)
{
    char digits[ID_DIGITS];
    struct reference self = reference_of(context, id, digits);
    return sink->self(sink, &self);
}

void references_visit_target(struct context *context, struct reference_sink *sink, uint64_t id)
{
    char digits[ID_DIGITS];
    struct reference target = reference_of(context, id, digits);
    sink->target(sink, &target);
}

bool references_visit_preloaded(struct context *context, struct reference_sink *sink,
                                struct stream *list, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, list, ORDER_LITTLE, error);
    uint64_t owner = cursor_u64(in);
    size_t count = cursor_count(in, cursor_u64(in), sizeof(uint64_t), "resources");
    if (cursor_ok(in))
        references_visit_target(context, sink, owner);
    for (size_t i = 0; i < count; i++) {
        uint64_t id = cursor_u64(in);
        if (cursor_ok(in))
            references_visit_target(context, sink, id);
    }
    return cursor_ok(in);
}

/* Tries the name, and then the name without each suffix in turn. */
static bool find_id_in_name(const char *name, uint64_t *id)
{
    char stem[NAME_SIZE];
    snprintf(stem, sizeof stem, "%s", name);
    for (char *dot; (dot = strrchr(stem, '.')); *dot = '\0') {
        if (resource_name_is_valid(stem))
            return resource_name_parse(bytes_of_string(stem), id);
    }
    return false;
}

static bool parse_reference(const char *text, struct buffer *out)
{
    uint64_t id;
    if (text[0] == '[' && strstr(text, ":/"))
        id = resource_id_of_path(bytes_of_string(text));
    else if (!find_id_in_name(basename(text), &id))
        return false;
    char digits[ID_DIGITS];
    resource_id_write(digits, id);
    buffer_append(out, digits, sizeof digits);
    return true;
}

const struct reference_rules resource_reference_rules = {.parse = parse_reference};
