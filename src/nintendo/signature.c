#include "nintendo/signature.h"

void signature_read_order(struct cursor *in)
{
    struct bytes mark = cursor_bytes(in, 2);
    if (bytes_start_with(mark, "\xFE\xFF"))
        in->order = ORDER_BIG;
    else if (bytes_start_with(mark, "\xFF\xFE"))
        in->order = ORDER_LITTLE;
    else
        cursor_fail(in, "the byte-order mark is neither FF FE nor FE FF");
}

bool signature_read(struct cursor *in, const char *magic, unsigned mark_offset)
{
    uint64_t start = cursor_offset(in);
    if (!bytes_start_with(cursor_bytes(in, mark_offset), magic)) {
        cursor_seek(in, start);
        return cursor_fail(in, "the magic is not %s", magic);
    }
    signature_read_order(in);
    return cursor_ok(in);
}
