#include "tool/diff/change_line.h"

#include "base/memory.h"
#include "text/text.h"
#include "tool/output.h"

#define ELLIPSIS "\xE2\x80\xA6"

/* In characters, where an escape counts as one. */
enum {
    MAX_SHOWN = 80,
    SHOWN_BEFORE_DIFFERENCE = 20,
};

static void append_name(struct buffer *out, const char *name, enum colour colour)
{
    set_colour(out, colour);
    text_append_escaped(out, bytes_of_string(name));
    set_colour(out, COLOUR_NONE);
    buffer_append_string(out, ": ");
}

void change_line_begin(struct buffer *out, const char *path, const char *title)
{
    append_name(out, path, COLOUR_BOLD);
    if (title[0] != '\0')
        append_name(out, title, COLOUR_CYAN);
}

void change_line_append_word(struct buffer *out, const char *word)
{
    if (strcmp(word, "added") == 0)
        set_colour(out, COLOUR_GREEN);
    else
        set_colour(out, strcmp(word, "removed") == 0 ? COLOUR_RED : COLOUR_YELLOW);
    buffer_append_string(out, word);
    set_colour(out, COLOUR_NONE);
}

/* The offset that is `count` characters after `at`, or the end of the JSON. */
static size_t skip_characters(struct bytes json, size_t at, size_t count)
{
    for (; count > 0 && at < json.size; count--) {
        if (json.data[at] == '\\' && at + 1 < json.size)
            at += json.data[at + 1] == 'u' ? strlen("\\u0000") : strlen("\\n");
        else
            at += MAX(utf8_length(json.data + at, json.data + json.size), 1);
    }
    return MIN(at, json.size);
}

size_t change_line_excerpt_start(struct bytes old, struct bytes new)
{
    size_t equal_size = 0;
    while (equal_size < MIN(old.size, new.size) && old.data[equal_size] == new.data[equal_size])
        equal_size++;
    size_t count = 0;
    for (size_t at = 0; at < equal_size; count++)
        at = skip_characters(old, at, 1);
    return count > MAX_SHOWN / 2 ? skip_characters(old, 0, count - SHOWN_BEFORE_DIFFERENCE) : 0;
}

static void append_excerpt(struct buffer *out, struct bytes value, size_t start)
{
    if (skip_characters(value, 0, MAX_SHOWN) == value.size)
        start = 0;
    size_t end = skip_characters(value, start, MAX_SHOWN);
    buffer_append_string(out, start > 0 ? ELLIPSIS : "");
    buffer_append(out, value.data + start, end - start);
    buffer_append_string(out, end < value.size ? ELLIPSIS : "");
}

static void append_value(struct buffer *out, struct bytes value, size_t start, const char *type,
                         enum colour colour)
{
    if (value.size == 0) {
        buffer_append_string(out, "(none)");
        return;
    }
    set_colour(out, colour);
    if (output_is_terminal())
        append_excerpt(out, value, start);
    else
        buffer_append(out, value.data, value.size);
    if (type)
        buffer_printf(out, " (%s)", type);
    set_colour(out, COLOUR_NONE);
}

void change_line_append_old(struct buffer *out, struct bytes value, size_t start, const char *type)
{
    append_value(out, value, start, type, COLOUR_RED);
}

void change_line_append_new(struct buffer *out, struct bytes value, size_t start, const char *type)
{
    append_value(out, value, start, type, COLOUR_GREEN);
}

static void append_values(struct buffer *out, const struct change *change)
{
    size_t start = output_is_terminal() ? change_line_excerpt_start(change->old, change->new) : 0;
    append_value(out, change->old, start, change->old_type, COLOUR_RED);
    buffer_append_string(out, " -> ");
    append_value(out, change->new, start, change->new_type, COLOUR_GREEN);
}

void change_line_describe(struct buffer *out, const struct change *change, const char *field)
{
    if (field) {
        buffer_append_string(out, field);
        buffer_append_string(out, ": ");
    }
    if (strcmp(change->what, "value") == 0)
        append_values(out, change);
    else
        change_line_append_word(out, field ? "reordered" : change->what);
}
