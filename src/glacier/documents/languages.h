/* Files store no language names, only slots, whose order follows from how many there are. */
#ifndef GLACIER_DOCUMENTS_LANGUAGES_H
#define GLACIER_DOCUMENTS_LANGUAGES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    ENGLISH_SLOT = 1,
    MAX_KNOWN_SLOTS = 13,
    MAX_SLOTS = 31, /* what the flag of a reference can name */
};

struct languages {
    size_t count;
    bool is_first_game; /* whose early files have few slots, in the order of its later ones */
    char spare_name[sizeof "slot30"];
};

/* A code such as "en", or "slotN" where no order is known. It lasts until the next call. */
const char *language_name(struct languages *languages, size_t slot);

#endif
