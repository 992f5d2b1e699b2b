#include "text/option_list.h"

static bool needs_escape(char character)
{
    return character == ',' || character == '\\';
}

const char *option_list_next(char **list)
{
    char *option = *list + strspn(*list, ",");
    char *from = option;
    char *to = option;
    for (; *from != '\0' && *from != ','; from++) {
        from += *from == '\\' && needs_escape(from[1]);
        *to++ = *from;
    }
    *list = from + (*from == ',');
    *to = '\0';
    return *option != '\0' ? option : NULL;
}

void option_list_append(struct buffer *list, const char *text)
{
    for (; *text != '\0'; text++) {
        if (needs_escape(*text))
            buffer_append_byte(list, '\\');
        buffer_append_byte(list, (uint8_t)*text);
    }
}
