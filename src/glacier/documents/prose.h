/* Game text as grep wants it. The menus are Flash movies, so its markup is Flash's small HTML. */
#ifndef GLACIER_DOCUMENTS_PROSE_H
#define GLACIER_DOCUMENTS_PROSE_H

#include "base/buffer.h"

/* Appends `text` without its tags, and with a space for each line break or control character. */
void prose_append(struct buffer *out, struct bytes text);

#endif
