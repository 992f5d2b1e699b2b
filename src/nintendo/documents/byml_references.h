/* What a BYML refers to. */
#ifndef NINTENDO_DOCUMENTS_BYML_REFERENCES_H
#define NINTENDO_DOCUMENTS_BYML_REFERENCES_H

#include "format/reference.h"

/* A reference_lister. */
bool byml_list_references(const struct subject *subject, struct reference_sink *sink,
                          struct error *error);

#endif
