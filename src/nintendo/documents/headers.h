/* Small views of the formats of which only the header is understood. */
#ifndef NINTENDO_DOCUMENTS_HEADERS_H
#define NINTENDO_DOCUMENTS_HEADERS_H

#include "format/document.h"

/* Whether the magic alone tells the format. */
bool header_is_known(struct bytes head);

/* Picks the format by its magic, else by the extension of the document's name. */
void header_write(struct document *document);

#endif
