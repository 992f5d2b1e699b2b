/* Splits text into lines, with LF, CR or CRLF as their ending. */
#ifndef TEXT_LINES_H
#define TEXT_LINES_H

#include "base/bytes.h"

/* Takes the next line off `rest`, which is not empty. CRLF ends a line and then an empty one. */
struct bytes lines_take_raw(struct bytes *rest);
/* The same, trimmed. */
struct bytes lines_take(struct bytes *rest);

/* Without the blanks around it, or the quotes that a spreadsheet adds. */
struct bytes lines_trim(struct bytes text);

#endif
