/* Guesses which games a source is from, by sampling a bounded number of its files. */
#ifndef TREE_DATA_GAME_GUESS_H
#define TREE_DATA_GAME_GUESS_H

#include "base/buffer.h"
#include "corefs/corefs.h"
#include "format/games.h"

enum {
    MAX_GUESSED_GAMES = 16,
};

/* The sets have no game in common, and each may have NEEDS_ flags. Starts zeroed. */
struct game_guess {
    game_set games[MAX_GUESSED_GAMES];
    size_t count;
};

/* A quick guess takes a few milliseconds. A thorough one may read 32 times as much. */
struct game_guess game_guess_make(const struct corefs *tree, bool is_thorough);

/* The union of its sets. */
game_set game_guess_any(const struct game_guess *guess);

/* Appends the games' names, joined by " or ". */
void game_set_describe(game_set games, struct buffer *out);

#endif
