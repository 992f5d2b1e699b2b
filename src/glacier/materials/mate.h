/* What a model needs of a MATE. */
#ifndef GLACIER_MATERIALS_MATE_H
#define GLACIER_MATERIALS_MATE_H

#include "format/document.h"

/* The name that a MATI has for what the artist calls `label`. Empty if there is none. */
struct bytes mate_find_name(struct document *document, const char *label);

#endif
