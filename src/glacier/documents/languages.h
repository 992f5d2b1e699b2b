/* Files store no language names, only slots, whose order follows from how many there are. */
#ifndef GLACIER_DOCUMENTS_LANGUAGES_H
#define GLACIER_DOCUMENTS_LANGUAGES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    ENGLISH_SLOT = 1,
    MAX_KNOWN_SLOTS = 13,
    MAX_SLOTS = 31, /* the most that a reference's flag byte can encode */
};

struct languages {
    size_t count;
    bool is_first_game; /* HITMAN 1: the older order, however few the slots */
    char slot_name[sizeof "slot30"];
};

/* A code such as "en", or "slotN" if the order is unknown. Valid until the next call. */
const char *language_name(struct languages *languages, size_t slot);

#endif
