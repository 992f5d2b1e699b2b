/* The keys of an AAMP view. */
#ifndef NINTENDO_DOCUMENTS_AAMP_NAMES_H
#define NINTENDO_DOCUMENTS_AAMP_NAMES_H

#include "format/name_lists.h"

enum {
    AAMP_NAME_SIZE = MAX_LISTED_NAME + 16,
};

/* Where a list, an object or a parameter stands. */
struct aamp_place {
    struct bytes parent; /* its name; empty if that is unknown */
    size_t index;        /* among its siblings */
};

/*
 * A listed name with this hash, else one made of the parent's and a number, as bone_2 in
 * bone_list. Empty if there is none, or there are no lists. Adds the bytes hashed to `work`.
 */
struct bytes aamp_name(struct context *context, uint32_t hash, struct aamp_place place,
                       char storage[AAMP_NAME_SIZE], size_t *work);

#endif
