/* The games' JSON is often one long line. This reformats it, and copies numbers verbatim. */
#ifndef GLACIER_DOCUMENTS_REINDENT_H
#define GLACIER_DOCUMENTS_REINDENT_H

#include "format/document.h"

/* `text` is a part of the document's file. */
void reindent(const struct document *document, struct bytes text);

#endif
