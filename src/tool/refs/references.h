/* Objects and resources, and the references between them, as their JSON views spell these. */
#ifndef TOOL_REFS_REFERENCES_H
#define TOOL_REFS_REFERENCES_H

#include "base/bytes.h"

/* All of these borrow their text, and leave it escaped. */
struct referent {
    struct bytes container; /* its path in the tree; empty if it may be anywhere */
    struct bytes id, type;
    struct bytes alias; /* a resource's path in the game, by which others may name it */
};

struct reference {
    struct bytes container; /* of the referrer */
    struct bytes id;        /* or an alias */
    struct bytes type;      /* given if it is in the same container */
    struct bytes file;      /* given if it is in another */
};

/* False if the view is of neither an object nor a resource. */
bool referent_read(struct bytes view, struct bytes container, struct referent *referent);

/* Finds the next reference in `rest` of a view, and moves past it. Keeps `container`. */
bool reference_next(struct bytes *rest, struct reference *reference);

bool reference_leads_to(const struct reference *reference, const struct referent *referent);

#endif
