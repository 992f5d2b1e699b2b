/* The keys of an AAMP view. */
#ifndef NINTENDO_DOCUMENTS_AAMP_NAMES_H
#define NINTENDO_DOCUMENTS_AAMP_NAMES_H

#include "format/document.h"
#include "format/name_lists.h"

enum {
    AAMP_NAME_SIZE = MAX_LISTED_NAME + 16,
};

/*
 * The name with this hash from the user's lists, else one guessed from the parent's name and the
 * index among its children, such as bone_2 in bone_list. Empty if there is none, or there are no
 * lists. The bytes hashed count as the document's work.
 */
struct bytes aamp_name(struct document *document, uint32_t hash, struct bytes parent, size_t index,
                       char storage[AAMP_NAME_SIZE]);

#endif
