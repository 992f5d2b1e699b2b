/* Who says the string with a key. Several people may. */
#ifndef TOOL_TEXT_SPEAKERS_H
#define TOOL_TEXT_SPEAKERS_H

#include "base/buffer.h"
#include "base/string_set.h"

/* Starts zeroed. */
struct speakers {
    struct string_set keys, names;
    struct speaker **lists; /* numbered like the keys, each sorted by name */
    size_t capacity;
    struct arena arena;
};

void speakers_add(struct speakers *speakers, struct bytes key, struct bytes name);
/* Appends their names, sorted and with commas between them. */
void speakers_append(const struct speakers *speakers, struct bytes key, struct buffer *out);
void speakers_free(struct speakers *speakers);

#endif
