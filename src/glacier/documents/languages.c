#include "glacier/documents/languages.h"

#include <stdio.h>

#include "base/memory.h"

enum {
    FIRST_GAME_SLOTS = 12,
    COMMON_SLOTS = 7, /* the two orders start alike */
};

const char *language_name(struct languages *languages, size_t slot)
{
    static const char *const older[MAX_KNOWN_SLOTS] = {"xx", "en", "fr", "it", "de", "es", "ru",
                                                       "mx", "br", "pl", "cn", "jp", "tc"};
    static const char *const third_game[] = {"xx", "en", "fr", "it", "de",
                                             "es", "ru", "cn", "tc", "jp"};
    size_t count = languages->count;
    bool is_older = languages->is_first_game || count >= FIRST_GAME_SLOTS;
    if (slot < COMMON_SLOTS || (is_older && count <= COUNT_OF(older)))
        return older[slot];
    if (count <= COUNT_OF(third_game))
        return third_game[slot];
    snprintf(languages->slot_name, sizeof languages->slot_name, "slot%zu", slot % MAX_SLOTS);
    return languages->slot_name;
}
