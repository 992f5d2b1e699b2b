/* Game text as plain text, for grep. Its markup is the subset of HTML that Flash supports. */
#ifndef GLACIER_DOCUMENTS_PROSE_H
#define GLACIER_DOCUMENTS_PROSE_H

#include "base/buffer.h"

/* Appends `text` without its tags, and with a space for each line break or control character. */
void prose_append(struct buffer *out, struct bytes text);

#endif
