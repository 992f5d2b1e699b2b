#include "nintendo/messages/msbt_text.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "nintendo/messages/msbt_tags.h"
#include "text/decimal.h"
#include "text/text.h"

static void append_numbered_tag(const struct msbt_tag *tag, struct buffer *out)
{
    struct bytes parameters = tag->parameters;
    buffer_printf(out, "<%s%u:%u%s", tag->is_closing ? "/" : "", tag->group, tag->type,
                  parameters.size > 0 ? " " : "");
    char *digits = (char *)buffer_reserve(out, 2 * parameters.size);
    if (digits)
        out->size += (size_t)(text_write_hex(digits, parameters.data, parameters.size) - digits);
    buffer_append_byte(out, '>');
}

void msbt_read_text(const struct msbt *msbt, struct cursor *in, struct buffer *out)
{
    for (struct msbt_tag tag; msbt_read_to_tag(msbt, in, out, &tag);)
        append_numbered_tag(&tag, out);
}

static void append_quoted(const struct msbt *msbt, struct bytes units, struct buffer *out)
{
    char storage[KIB];
    SCOPED(buffer_free) struct buffer text = buffer_over(storage, sizeof storage, MAX_VIEW_SIZE);
    msbt_append_units(msbt, units, &text);
    if (buffer_check(&text, msbt->document->error))
        json_quote(out, buffer_bytes(&text));
}

static void append_argument(const struct msbt *msbt, const struct msbt_argument *argument,
                            struct buffer *out)
{
    if (argument->type == ARGUMENT_TEXT) {
        append_quoted(msbt, argument->text, out);
    } else if (argument->name) {
        buffer_append_string(out, argument->name);
    } else {
        char digits[DECIMAL_SIZE];
        const char *end = argument->type == ARGUMENT_FLOAT
                              ? decimal_float(digits, (uint64_t)argument->number, FLOAT_32)
                              : decimal_signed(digits, argument->number);
        buffer_append(out, digits, (size_t)(end - digits));
    }
}

void msbt_read_named_text(const struct msbt *msbt, struct cursor *in, struct buffer *out)
{
    for (struct msbt_tag tag; msbt_read_to_tag(msbt, in, out, &tag);) {
        struct msbt_named_tag named;
        if (!msbt_name_tag(msbt, &tag, &named)) {
            append_numbered_tag(&tag, out);
            continue;
        }
        buffer_append_string(out, tag.is_closing ? "</" : "<");
        buffer_append_string(out, named.name);
        for (size_t i = 0; i < named.count; i++) {
            buffer_append_byte(out, ' ');
            append_argument(msbt, &named.arguments[i], out);
        }
        buffer_append_byte(out, '>');
    }
}

static void append_variable(const struct msbt *msbt, const struct msbt_named_tag *tag,
                            struct buffer *out)
{
    buffer_append_byte(out, '{');
    if (tag->count > 0 && tag->arguments[0].text.size > 0)
        msbt_append_units(msbt, tag->arguments[0].text, out);
    else
        buffer_append_string(out, tag->name);
    if (tag->count > 1 && tag->arguments[1].number >= 0)
        buffer_printf(out, "[%" PRId64 "]", tag->arguments[1].number);
    buffer_append_byte(out, '}');
}

static void append_icon(const struct msbt_argument *icon, struct buffer *out)
{
    if (icon->name)
        buffer_printf(out, "[%s]", icon->name);
    else
        buffer_printf(out, "[icon %" PRId64 "]", icon->number);
}

static bool is_new_form(const struct msbt_named_tag *tag, size_t index)
{
    struct bytes form = tag->arguments[index].text;
    for (size_t i = 0; i < index; i++) {
        if (bytes_equal(tag->arguments[i].text, form))
            return false;
    }
    return form.size > 0;
}

/* Which form applies is known only in play, so each is shown once: (er/e/es). */
static void append_forms(const struct msbt *msbt, const struct msbt_named_tag *tag,
                         struct buffer *out)
{
    size_t shown = 0;
    for (size_t i = 0; i < tag->count; i++) {
        if (is_new_form(tag, i)) {
            buffer_append_byte(out, shown++ == 0 ? '(' : '/');
            msbt_append_units(msbt, tag->arguments[i].text, out);
        }
    }
    if (shown > 0)
        buffer_append_byte(out, ')');
}

static void append_words(const struct msbt *msbt, const struct msbt_named_tag *tag,
                         struct buffer *out)
{
    if (tag->role == TAG_VARIABLE)
        append_variable(msbt, tag, out);
    else if (tag->role == TAG_ICON)
        append_icon(&tag->arguments[0], out);
    else if (tag->role == TAG_PLURAL && tag->arguments[1].text.size > 0)
        msbt_append_units(msbt, tag->arguments[1].text, out);
    else if (tag->role == TAG_PLURAL || tag->role == TAG_FORMS)
        append_forms(msbt, tag, out);
}

static bool is_line_break(uint8_t byte)
{
    return byte == '\n' || byte == '\r';
}

/* Makes sure of a line break at `at`, which has text on both sides. It replaces a space there. */
static void break_line(struct buffer *out, size_t at)
{
    if (is_line_break(out->data[at - 1]) || is_line_break(out->data[at]))
        return;
    if (out->data[at - 1] == ' ') {
        at--;
    } else if (out->data[at] != ' ') {
        if (!buffer_reserve(out, 1))
            return;
        memmove(out->data + at + 1, out->data + at, out->size++ - at);
    }
    out->data[at] = '\n';
}

void msbt_read_prose(const struct msbt *msbt, struct cursor *in, struct buffer *out)
{
    size_t start = out->size;
    size_t page = start; /* past `start` while a page break there waits for more text */
    for (bool has_tag = true; has_tag;) {
        struct msbt_tag tag;
        struct msbt_named_tag named;
        has_tag = msbt_read_to_tag(msbt, in, out, &tag);
        bool is_named = has_tag && msbt_name_tag(msbt, &tag, &named);
        if (is_named)
            append_words(msbt, &named, out);
        if (page > start && page < out->size) {
            break_line(out, page);
            page = start;
        }
        if (is_named && named.role == TAG_PAGE)
            page = out->size;
    }
    buffer_check(out, in->error);
}
