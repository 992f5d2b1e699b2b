/* Most of Nintendo's formats start with a magic, and state their byte order with U+FEFF. */
#ifndef NINTENDO_SIGNATURE_H
#define NINTENDO_SIGNATURE_H

#include "base/cursor.h"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
};

/* Reads a mark, and sets the cursor's order by it. */
void signature_read_order(struct cursor *in);

/* Checks the magic, then reads the byte-order mark `mark_offset` bytes after its start. */
bool signature_read(struct cursor *in, const char *magic, unsigned mark_offset);

#endif
