/* Guessing from a few bytes which game a core is from. 0 means unknown. */
#ifndef DECIMA_VERSIONS_GAMES_H
#define DECIMA_VERSIONS_GAMES_H

#include "base/bytes.h"
#include "format/games.h"
#include "stream/stream.h"

enum {
    GUESS_HEAD_SIZE = 8192,
};

/* `head` is up to GUESS_HEAD_SIZE bytes of the core, and `name` that of its file. */
game_set games_of_core(const char *name, struct bytes head);
game_set games_of_core_file(const char *name, struct stream *file);

/* By the type ids of Horizon and Death Stranding that occur anywhere in `bytes`. */
game_set games_of_type_ids(struct bytes bytes);

#endif
