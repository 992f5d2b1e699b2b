#include "glacier/lists/lines.h"

#include <ctype.h>

struct bytes lines_take(struct bytes *rest)
{
    const uint8_t *end = memchr(rest->data, '\n', rest->size);
    size_t size = end ? (size_t)(end - rest->data) + 1 : rest->size;
    struct bytes line = bytes_of(rest->data, size);
    *rest = bytes_of(rest->data + size, rest->size - size);
    return lines_trim(line);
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
