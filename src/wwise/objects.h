/* The objects of a bank: its events, their actions, and the sounds and containers that they play.
 */
#ifndef WWISE_OBJECTS_H
#define WWISE_OBJECTS_H

#include "format/document.h"

/*
 * Adds "objects" for the body of the HIRC section, which may be empty. `in` covers the bank. After
 * an error in the document, the JSON is still sound and has the objects before it.
 */
void objects_put(struct document *document, struct cursor *in, struct range section,
                 uint32_t version);

#endif
