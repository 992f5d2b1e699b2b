/* CSV by RFC 4180, which a spreadsheet takes for text. */
#ifndef TEXT_CSV_H
#define TEXT_CSV_H

#include "base/buffer.h"

/* Without it, Excel reads a file in the system's code page. */
#define CSV_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/*
 * Appends one cell, quoted if need be, and with an apostrophe before what could be taken for a
 * formula. Control characters other than tabs and line breaks are escaped as in text views.
 */
void csv_append_cell(struct buffer *out, struct bytes text);

#endif
