/* Reports what a document refers to. Each of these does nothing unless the document has a sink. */
#ifndef NINTENDO_REFERENCES_H
#define NINTENDO_REFERENCES_H

#include "format/document.h"

/* The file at the path `folder` + `name` + `ending`, unless `name` is empty. */
void refer_to_file(struct document *document, const char *folder, struct bytes name,
                   const char *ending, enum reference_kind kind);

/*
 * A string that may be a path or an actor's name. No file says which of its strings name actors,
 * so a name is a guess, which counts only if there is such an actor, unless `names_actor`.
 */
void refer_to_text(struct document *document, struct bytes text, bool names_actor);

#endif
