/* packagedefinition.txt and thumbs.dat, which the game takes encrypted or as plain text. */
#ifndef GLACIER_SETTINGS_SETTINGS_H
#define GLACIER_SETTINGS_SETTINGS_H

#include "base/buffer.h"

/* Appends the text of such a file, as by text_append_lines. */
bool settings_append_text(struct bytes file, struct buffer *out, struct error *error);

#endif
