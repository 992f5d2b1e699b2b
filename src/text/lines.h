/* The lines of a user's list, however their editor ended and padded them. */
#ifndef TEXT_LINES_H
#define TEXT_LINES_H

#include "base/bytes.h"

/* Takes the next line off `rest`, which is not empty, and gives it trimmed. */
struct bytes lines_take(struct bytes *rest);

/* Without the blanks around it, or the quotes that a spreadsheet adds. */
struct bytes lines_trim(struct bytes text);

#endif
