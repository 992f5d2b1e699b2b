#include "text/lines.h"

#include <ctype.h>

#include "base/memory.h"

enum {
    SEARCH_STEP = 256, /* a list may lack either ending, so neither is sought to its end */
};

static size_t first_line_length(struct bytes text)
{
    for (size_t done = 0; done < text.size; done += SEARCH_STEP) {
        const uint8_t *start = text.data + done;
        size_t size = MIN(text.size - done, SEARCH_STEP);
        const uint8_t *feed = memchr(start, '\n', size);
        const uint8_t *end = memchr(start, '\r', feed ? (size_t)(feed - start) : size);
        if (end || feed)
            return (size_t)((end ? end : feed) - text.data);
    }
    return text.size;
}

struct bytes lines_take_raw(struct bytes *rest)
{
    struct bytes line = bytes_of(rest->data, first_line_length(*rest));
    size_t taken = MIN(line.size + 1, rest->size);
    *rest = bytes_of(rest->data + taken, rest->size - taken);
    return line;
}

struct bytes lines_take(struct bytes *rest)
{
    return lines_trim(lines_take_raw(rest));
}

struct bytes lines_trim(struct bytes text)
{
    while (text.size > 0 && isspace(text.data[text.size - 1]))
        text.size--;
    while (text.size > 0 && isspace(text.data[0]))
        text = bytes_of(text.data + 1, text.size - 1);
    bool is_quoted = text.size >= 2 && text.data[0] == '"' &&
                     memchr(text.data + 1, '"', text.size - 1) == text.data + text.size - 1;
    return is_quoted ? bytes_of(text.data + 1, text.size - 2) : text;
}
