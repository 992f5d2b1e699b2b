/* The games that corefs can tell apart, for finding out which data files a source needs. */
#ifndef FORMAT_GAMES_H
#define FORMAT_GAMES_H

#include <stdint.h>

/* Bits of the enum below. Several games mean that it is one of them. */
typedef uint32_t game_set;

enum {
    FROM_KILLZONE = 1 << 0,
    FROM_KILLZONE_2 = 1 << 1,
    FROM_KILLZONE_3 = 1 << 2,
    FROM_UNTIL_DAWN_BETA = 1 << 3,
    FROM_MERCENARY = 1 << 4,
    FROM_SHADOW_FALL = 1 << 5,
    FROM_UNTIL_DAWN = 1 << 6,
    FROM_RIGS = 1 << 7,
    FROM_HORIZON = 1 << 8,
    FROM_DEATH_STRANDING = 1 << 9,
    FROM_DIRECTORS_CUT = 1 << 10,
    FROM_LATER_DECIMA = 1 << 11,
    FROM_HITMAN_1 = 1 << 12,
    FROM_HITMAN_2 = 1 << 13,
    FROM_HITMAN_3 = 1 << 14,
    FROM_BREATH_OF_THE_WILD = 1 << 15,
    FROM_TEARS_OF_THE_KINGDOM = 1 << 16,
    FROM_ANY_GAME = (1 << 17) - 1,

    FROM_HITMAN = FROM_HITMAN_1 | FROM_HITMAN_2 | FROM_HITMAN_3,
    FROM_EITHER_STRANDING = FROM_DEATH_STRANDING | FROM_DIRECTORS_CUT,
    FROM_EITHER_ZELDA = FROM_BREATH_OF_THE_WILD | FROM_TEARS_OF_THE_KINGDOM,

    /* What only some of a game's files need. */
    NEEDS_PATH_LIST = 1 << 29,
    NEEDS_DICTIONARY = 1 << 30,
};

/* The view of a HITMAN entity, which diff compares in place of the plain one. */
#define ENTITY_SUFFIX ".entity.json"
#define ENTITY_MISMATCH_KEY "$mismatch"

#endif
