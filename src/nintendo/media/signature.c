#include "nintendo/media/signature.h"

#include "nintendo/byte_order_mark.h"

bool signature_read(struct cursor *in, const char *magic, unsigned mark_offset)
{
    uint64_t start = cursor_offset(in);
    if (!bytes_start_with(cursor_bytes(in, mark_offset), magic)) {
        cursor_seek(in, start);
        return cursor_fail(in, "the magic is not %s", magic);
    }
    read_byte_order_mark(in);
    return cursor_ok(in);
}
