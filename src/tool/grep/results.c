#include "tool/grep/results.h"

#include <inttypes.h>
#include <stdio.h>

#include "text/json.h"
#include "text/text.h"

static bool has_written_json;

/* Each object starts with a comma, since no thread knows whether its own is the first. */
static struct json begin_object(const struct results *results)
{
    buffer_append_string(results->out, ",\n  ");
    struct json json = json_writer(results->out);
    json_begin_line_object(&json);
    json_put_string(&json, "path", results->path);
    return json;
}

void results_write_json(struct buffer *out)
{
    if (!has_written_json)
        out->data[0] = '[';
    has_written_json = true;
    print_buffer(out);
}

void results_end_json(void)
{
    puts(has_written_json ? "\n]" : "[]");
}

/* A stored file may hold control characters, which a terminal must not get. */
static void append_text(struct buffer *out, struct bytes text)
{
    if (!output_is_terminal()) {
        buffer_append(out, text.data, text.size);
        return;
    }
    for (const uint8_t *cr; (cr = memchr(text.data, '\r', text.size));) {
        size_t size = (size_t)(cr - text.data);
        text_append_lines(out, bytes_of(text.data, size));
        buffer_append_string(out, "\\r");
        text = bytes_of(cr + 1, text.size - size - 1);
    }
    text_append_lines(out, text);
}

static void append_path(const struct results *results)
{
    set_colour(results->out, COLOUR_MAGENTA);
    if (output_is_terminal())
        text_append_escaped(results->out, bytes_of_string(results->path));
    else
        buffer_append_string(results->out, results->path);
    set_colour(results->out, COLOUR_NONE);
}

static void append_prefix(const struct results *results)
{
    if (results->hides_path)
        return;
    append_path(results);
    buffer_append_byte(results->out, ':');
}

/* Appends the line up to the end of its last match, and returns that offset. */
static size_t append_matches(struct buffer *out, struct bytes line, struct matcher *matcher)
{
    size_t done = 0;
    struct bytes match;
    for (size_t offset = 0; offset < line.size && matcher_find(matcher, line, offset, &match) &&
                            match.data >= line.data + offset;) {
        size_t start = (size_t)(match.data - line.data);
        offset = start + match.size + (match.size == 0);
        if (match.size == 0)
            continue;
        append_text(out, bytes_of(line.data + done, start - done));
        set_colour(out, COLOUR_RED);
        append_text(out, match);
        set_colour(out, COLOUR_NONE);
        done = offset;
    }
    return done;
}

void results_add_line(const struct results *results, uint64_t number, struct bytes line,
                      struct matcher *matcher)
{
    struct buffer *out = results->out;
    if (results->invocation->wants_json) {
        struct json json = begin_object(results);
        json_put_number(&json, "line", (int64_t)number);
        json_put_text(&json, "text", line);
        json_end_object(&json);
        return;
    }
    append_prefix(results);
    if (results->invocation->wants_numbers) {
        set_colour(out, COLOUR_GREEN);
        buffer_printf(out, "%" PRIu64, number);
        set_colour(out, COLOUR_NONE);
        buffer_append_byte(out, ':');
    }
    size_t done = 0;
    if (output_is_terminal()) {
        line.size -= line.size > 0 && line.data[line.size - 1] == '\r';
        done = append_matches(out, line, matcher);
    }
    append_text(out, bytes_of(line.data + done, line.size - done));
    buffer_append_byte(out, '\n');
}

void results_add_path(const struct results *results)
{
    if (results->invocation->wants_json) {
        struct json json = begin_object(results);
        json_end_object(&json);
        return;
    }
    append_path(results);
    buffer_append_byte(results->out, '\n');
}

void results_add_count(const struct results *results, uint64_t count)
{
    if (results->invocation->wants_json) {
        struct json json = begin_object(results);
        json_put_number(&json, "count", (int64_t)count);
        json_end_object(&json);
        return;
    }
    append_prefix(results);
    buffer_printf(results->out, "%" PRIu64 "\n", count);
}
