#include "glacier/documents/prose.h"

#include <ctype.h>
#include <strings.h>

#include "base/memory.h"
#include "text/text.h"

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

void prose_append(struct buffer *out, struct bytes text)
{
    size_t start = out->size;
    text_append(out, text);
    if (out->size == start)
        return;

    size_t kept = start;
    bool needs_space = false;
    for (const uint8_t *at = out->data + start, *end = out->data + out->size; at < end;) {
        const struct tag *tag = take_tag(&at, end);
        if (tag) {
            needs_space |= tag->breaks_line && kept > start && out->data[kept - 1] != ' ';
            continue;
        }
        uint8_t byte = *at++;
        if (byte == '\r' && at < end && *at == '\n')
            continue;
        if (needs_space && byte > ' ')
            out->data[kept++] = ' ';
        needs_space = false;
        out->data[kept++] = MAX(byte, ' ');
    }
    out->size = kept;
}
