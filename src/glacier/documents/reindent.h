/* The games' JSON is often one long line. This lays it out anew, and leaves numbers alone. */
#ifndef GLACIER_DOCUMENTS_REINDENT_H
#define GLACIER_DOCUMENTS_REINDENT_H

#include "text/json.h"

/* `offset` is where `text` starts in its file, for errors. */
bool reindent(struct bytes text, uint64_t offset, struct json *json, struct error *error);

#endif
