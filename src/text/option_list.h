/* The lists that follow -o: options joined by commas. A backslash escapes a comma in a value. */
#ifndef TEXT_OPTION_LIST_H
#define TEXT_OPTION_LIST_H

#include "base/buffer.h"

/* Cuts the next option out of `*list`, in place. NULL after the last. */
const char *option_list_next(char **list);

/* Appends `text` so that it stays within one option. */
void option_list_append(struct buffer *list, const char *text);

#endif
