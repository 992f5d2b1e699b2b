/*
 * A path is used only if its hash is in a pack, so a misparsed line does no harm. Each line is
 * therefore added in every likely form: whole and split into table cells, as typed and in lower
 * case, with backslashes turned into slashes.
 */
#include "format/formats.h"

#include <limits.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/utf8.h"
#include "text/lines.h"

#define LINE_ENDS "\r\n"
#define CELL_ENDS "\t,;|\"'"
#define PADDING " \t"

static bool has_path_ending_in(struct bytes head, const char *extension)
{
    const uint8_t *end = head.data + head.size;
    for (const uint8_t *at = head.data;
         (at = memmem(at, (size_t)(end - at), extension, strlen(extension)));) {
        at += strlen(extension);
        if (at == end || strchr(LINE_ENDS CELL_ENDS PADDING, *at))
            return true;
    }
    return false;
}

static bool recognise(struct bytes head, const char *file_name)
{
    (void)file_name;
    return head.size > 0 && !memchr(head.data, '\0', head.size) &&
           (has_path_ending_in(head, ".core") || has_path_ending_in(head, ".stream") ||
            has_path_ending_in(head, ".CORE"));
}

/* Returns whether there were capitals. */
static bool append_path(struct buffer *paths, const char *text, size_t length, bool to_lower)
{
    uint8_t *to = buffer_reserve(paths, length + 1);
    bool has_capitals = false;
    for (size_t i = 0; to && i < length; i++) {
        uint8_t byte = text[i] == '\\' ? '/' : (uint8_t)text[i];
        to[i] = to_lower ? ascii_lower(byte) : byte;
        has_capitals |= ascii_lower(byte) != byte;
    }
    if (to) {
        to[length] = '\0';
        paths->size += length + 1;
    }
    return has_capitals;
}

static void add_path(struct buffer *paths, const char *text)
{
    text += strspn(text, PADDING);
    size_t length = strlen(text);
    while (length > 0 && strchr(PADDING, text[length - 1]))
        length--;
    if (length < PATH_MAX && memchr(text, '.', length) && append_path(paths, text, length, false))
        append_path(paths, text, length, true);
}

static void *load(struct buffer *content, size_t *size, struct error *error)
{
    SCOPED(buffer_free) struct buffer paths = buffer_empty(MAX_DATA_FILE_SIZE);
    for (struct bytes rest = buffer_bytes(content); rest.size > 0;) {
        struct bytes taken = lines_take_raw(&rest);
        char *line = (char *)content->data + (taken.data - content->data);
        line[taken.size] = '\0';
        add_path(&paths, line);
        for (char *cells = strpbrk(line, CELL_ENDS) ? line : NULL; cells;)
            add_path(&paths, strsep(&cells, CELL_ENDS));
    }
    buffer_append_byte(&paths, '\0');
    *size = paths.size;
    return buffer_check(&paths, error) ? buffer_detach(&paths) : NULL;
}

const struct data_kind pack_path_lists = {
    .name = "a list of the paths in Decima packs",
    .is_text = true,
    .recognise = recognise,
    .load = load,
    .free = free,
};
