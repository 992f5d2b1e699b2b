/* The two bytes with which most of Nintendo's formats state their byte order. */
#ifndef NINTENDO_BYTE_ORDER_MARK_H
#define NINTENDO_BYTE_ORDER_MARK_H

#include "base/cursor.h"

/* Reads a mark, and sets the cursor's order by it. */
static inline void read_byte_order_mark(struct cursor *in)
{
    struct bytes mark = cursor_bytes(in, 2);
    if (bytes_start_with(mark, "\xFE\xFF"))
        in->order = ORDER_BIG;
    else if (bytes_start_with(mark, "\xFF\xFE"))
        in->order = ORDER_LITTLE;
    else
        cursor_fail(in, "the byte-order mark is neither FF FE nor FE FF");
}

#endif
