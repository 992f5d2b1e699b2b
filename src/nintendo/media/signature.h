/* Nintendo's media files start with a magic, and state their byte order with U+FEFF. */
#ifndef NINTENDO_MEDIA_SIGNATURE_H
#define NINTENDO_MEDIA_SIGNATURE_H

#include "base/cursor.h"

enum {
    BYTE_ORDER_MARK = 0xFEFF,
};

/* Takes up the byte order of the mark `mark_offset` bytes on, and leaves the cursor after it. */
bool signature_read(struct cursor *in, const char *magic, unsigned mark_offset);

#endif
