/* How a reader tells what an object or a resource is called, and what it refers to. */
#ifndef FORMAT_REFERENCE_H
#define FORMAT_REFERENCE_H

#include "base/bytes.h"
#include "base/error.h"

struct subject;

/* Borrowed for the visit. All but `id` may be empty. */
struct reference {
    struct bytes id;
    struct bytes alias; /* a resource's path in the game */
    struct bytes type;  /* of an object, if it is in the same container */
    struct bytes file;  /* the container's path from the game's root, if it is another */
};

struct reference_sink {
    /* Returns false if the references are not wanted. */
    bool (*self)(struct reference_sink *sink, const struct reference *self);
    void (*target)(struct reference_sink *sink, const struct reference *target);
    bool is_incomplete; /* set by the reader if it cannot decode the subject */
};

/* Calls `self` once, and then `target` for each reference. */
typedef bool reference_lister(const struct subject *subject, struct reference_sink *sink,
                              struct error *error);

#endif
