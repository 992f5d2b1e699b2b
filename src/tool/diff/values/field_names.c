#include "tool/diff/values/field_names.h"

#include <ctype.h>

#include "text/decimal.h"
#include "text/text.h"
#include "tool/diff/values/json_text.h"

struct field_names field_names_empty(void)
{
    struct buffer empty = buffer_empty(SIZE_MAX);
    return (struct field_names){empty, empty, empty, empty};
}

void field_names_free(struct field_names *names)
{
    buffer_free(&names->field);
    buffer_free(&names->label);
    buffer_free(&names->place);
    buffer_free(&names->scratch);
}

static struct field_mark mark_of(const struct field_names *names)
{
    return (struct field_mark){names->field.size, names->label.size, names->place.size};
}

static bool is_word(struct bytes key)
{
    for (size_t i = 0; i < key.size; i++) {
        if (!isalnum(key.data[i]) && key.data[i] != '_' && key.data[i] != '$')
            return false;
    }
    return key.size > 0;
}

static void append_key(struct buffer *name, struct bytes key, bool needs_quotes)
{
    buffer_append(name, ".", name->size > 0);
    buffer_append(name, "\"", needs_quotes);
    buffer_append(name, key.data, key.size);
    buffer_append(name, "\"", needs_quotes);
}

struct field_mark field_names_push_member(struct field_names *names, const struct json_tree *tree,
                                          const struct json_node *member)
{
    struct field_mark mark = mark_of(names);
    struct bytes key = json_tree_string(tree, member->key, &names->scratch);
    bool needs_quotes = !is_word(key);
    append_key(&names->field, key, needs_quotes);
    append_key(&names->label, key, needs_quotes);
    append_key(&names->place, key, needs_quotes);
    return mark;
}

struct field_mark field_names_push_named_member(struct field_names *names,
                                                const struct json_tree *tree,
                                                const struct json_node *member)
{
    struct field_mark mark = field_names_push_member(names, tree, member);
    struct bytes name = json_string_body(json_member(json_tree_text(tree, member->start), "name"));
    struct bytes key = json_tree_string(tree, member->key, &names->scratch);
    names->label.size = mark.label;
    buffer_printf(&names->label, "[%.*s %.*s]", (int)name.size, name.data, (int)key.size, key.data);
    return mark;
}

static void append_in_brackets(struct buffer *name, struct bytes text)
{
    buffer_append_byte(name, '[');
    buffer_append(name, text.data, text.size);
    buffer_append_byte(name, ']');
}

static struct bytes index_text(const struct element *element, char storage[DECIMAL_SIZE])
{
    return bytes_of(storage, (size_t)(decimal_unsigned(storage, element->index) - storage));
}

/* Without quotes. Empty if it has none. */
static struct bytes identity_text(struct field_names *names, const struct json_tree *tree,
                                  const struct element *element)
{
    if (!element->is_identified)
        return (struct bytes){0};
    const struct json_node *identity = element_identity(element);
    if (identity->kind == JSON_STRING)
        return json_tree_string(tree, identity->start, &names->scratch);
    struct bytes rest = json_tree_text(tree, identity->start);
    return bytes_of(rest.data,
                    (size_t)(json_word_end(rest.data, rest.data + rest.size) - rest.data));
}

static void append_added(struct buffer *place, const struct json_tree *tree,
                         const struct element *element)
{
    buffer_append_string(place, element->is_identified ? "[+" : "[#");
    if (element->is_identified) {
        json_append_value(place, json_tree_text(tree, element_identity(element)->start));
    } else {
        uint64_t hash = json_node_hash(element->node);
        char digits[2 * sizeof hash];
        text_write_hex(digits, (const uint8_t *)&hash, sizeof hash);
        buffer_append(place, digits, sizeof digits);
    }
    buffer_append_byte(place, ']');
}

struct field_mark field_names_push_element(struct field_names *names,
                                           const struct json_tree trees[SIDE_COUNT],
                                           const struct element *old, const struct element *new)
{
    struct field_mark mark = mark_of(names);
    char storage[DECIMAL_SIZE];
    const struct element *named = new ? new : old;
    struct bytes index = index_text(named, storage);
    struct bytes identity = identity_text(names, &trees[new ? NEW : OLD], named);
    append_in_brackets(&names->field, index);
    append_in_brackets(&names->label, identity.size > 0 ? identity : index);
    if (old)
        append_in_brackets(&names->place, index_text(old, storage));
    else
        append_added(&names->place, &trees[NEW], new);
    return mark;
}

void field_names_pop(struct field_names *names, struct field_mark mark)
{
    /* Not buffer_rewind, which would forget a failure. */
    names->field.size = mark.field;
    names->label.size = mark.label;
    names->place.size = mark.place;
}
