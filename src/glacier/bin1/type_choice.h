/* Picks the user's type file for a resource, which does not say what game it is from. */
#ifndef GLACIER_BIN1_TYPE_CHOICE_H
#define GLACIER_BIN1_TYPE_CHOICE_H

#include "glacier/bin1/type_file.h"

/* What a resource tells of its game. */
struct game_evidence {
    game_set games; /* by its layout */
    const struct bytes *type_names;
    size_t type_count;
    /* Optional, and asked only if it cannot be told whether the game is HITMAN 1 or 2. */
    game_set (*ask)(const struct document *document);
};

struct type_choice {
    const struct type_file *file; /* NULL if there is none for the game */
    bool has_other_files;         /* so the user may think that there is */
    game_set games;
};

/*
 * The game is narrowed by packagedefinition.txt. Of the files for those that remain, the one that
 * has most of the type names wins, and then the latest.
 */
struct type_choice type_choice_make(const struct document *document,
                                    const struct game_evidence *evidence);

/* Adds "$no_types" to the open object, if all the type files are for other games. */
void type_choice_put_lack(const struct type_choice *choice, struct json *json);

#endif
