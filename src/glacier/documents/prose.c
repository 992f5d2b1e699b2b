#include "glacier/documents/prose.h"

#include <ctype.h>
#include <strings.h>

#include "base/memory.h"
#include "base/string_set.h"
#include "text/text.h"

enum {
    MARK_EDGE = 3, /* the characters before and after what a mark holds */
    MAX_MARK_SIZE = 128,
};

struct tag {
    const char *name;
    bool breaks_line;
};

/* Other words in angle brackets are part of the text. */
static const struct tag *tag_named(const uint8_t *name, size_t length)
{
    static const struct tag tags[] = {
        {"a"},          {"b"}, {"font"},     {"i"},        {"img"},     {"span"},
        {"textformat"}, {"u"}, {"br", true}, {"li", true}, {"p", true}, {"ul", true},
    };
    for (size_t i = 0; i < COUNT_OF(tags); i++) {
        if (strlen(tags[i].name) == length &&
            strncasecmp(tags[i].name, (const char *)name, length) == 0)
            return &tags[i];
    }
    return NULL;
}

/* Steps over the tag at `*at`, if one is there. */
static const struct tag *take_tag(const uint8_t **at, const uint8_t *end)
{
    const uint8_t *next = *at;
    if (*next++ != '<')
        return NULL;
    if (next < end && *next == '/')
        next++;
    const uint8_t *name = next;
    while (next < end && isalnum(*next))
        next++;
    const struct tag *tag = tag_named(name, (size_t)(next - name));
    while (tag && next < end && *next != '<') {
        if (*next++ == '>') {
            *at = next;
            return tag;
        }
    }
    return NULL;
}

/* Steps over the subtitle's mark at `*at`, if one is there. `speaker` is empty for a time. */
static bool take_mark(const uint8_t **at, const uint8_t *end, struct bytes *speaker)
{
    struct bytes rest = bytes_of(*at, MIN((size_t)(end - *at), MAX_MARK_SIZE));
    bool is_speaker = bytes_start_with(rest, "//[");
    if (!is_speaker && !bytes_start_with(rest, "//("))
        return false;
    const uint8_t *close = memmem(rest.data, rest.size, is_speaker ? "]\\\\" : ")\\\\", MARK_EDGE);
    if (!close)
        return false;
    *speaker = bytes_of(*at + MARK_EDGE, is_speaker ? (size_t)(close - *at) - MARK_EDGE : 0);
    *at = close + MARK_EDGE;
    return true;
}

void prose_append_speakers(struct buffer *out, struct bytes subtitle)
{
    SCOPED(string_set_free) struct string_set seen = {0};
    for (size_t i = 0; i < subtitle.size; i++) {
        const uint8_t *at = subtitle.data + i;
        struct bytes speaker;
        size_t count = seen.count;
        if (*at != '/' || !take_mark(&at, subtitle.data + subtitle.size, &speaker) ||
            speaker.size == 0 || string_set_add(&seen, speaker) != count)
            continue;
        buffer_append_string(out, count > 0 ? ", " : "");
        text_append(out, speaker);
    }
}

/* In place, since no markup is shorter than what stands for it. */
static void remove_markup(struct buffer *text, bool is_subtitle)
{
    size_t kept = 0;
    bool needs_space = false;
    for (const uint8_t *at = text->data, *end = at + text->size; at < end;) {
        struct bytes speaker = {0};
        const struct tag *tag = take_tag(&at, end);
        bool is_mark = !tag && is_subtitle && *at == '/' && take_mark(&at, end, &speaker);
        bool breaks_line = is_mark || (tag && tag->breaks_line);
        needs_space |= breaks_line && kept > 0 && text->data[kept - 1] != ' ';
        if (tag || (is_mark && speaker.size == 0))
            continue;
        struct bytes words = is_mark ? speaker : bytes_of(at++, 1);
        if (needs_space && words.data[0] != ' ')
            text->data[kept++] = ' ';
        memmove(text->data + kept, words.data, words.size);
        kept += words.size;
        if (is_mark)
            text->data[kept++] = ':';
        needs_space = is_mark;
    }
    text->size = kept;
}

struct line_writer {
    struct text_sink sink; /* first, for the callback */
    struct buffer *out;
    struct buffer prose;
    bool are_subtitles;
};

static void write_line(struct text_sink *sink, const struct game_string *string)
{
    struct line_writer *writer = (struct line_writer *)sink;
    struct buffer *out = writer->out;
    writer->prose.size = 0;
    text_append(&writer->prose, string->text);
    text_flatten(&writer->prose);
    if (writer->prose.size > 0)
        remove_markup(&writer->prose, writer->are_subtitles);
    text_append_escaped(out, bytes_of_string(string->language));
    buffer_append_byte(out, '\t');
    text_append_escaped(out, string->key);
    buffer_append_byte(out, '\t');
    buffer_append(out, writer->prose.data, writer->prose.size);
    buffer_append_byte(out, '\n');
}

void prose_write_lines(struct document *document,
                       void (*list)(struct document *document, struct text_sink *sink),
                       bool are_subtitles)
{
    struct line_writer writer = {
        {write_line}, document->out, buffer_empty(SIZE_MAX), are_subtitles};
    list(document, &writer.sink);
    buffer_check(&writer.prose, document->error);
    buffer_free(&writer.prose);
}
