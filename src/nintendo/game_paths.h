/*
 * How Tears of the Kingdom's files name each other. A reference has the path of a source file,
 * after "Work/", or of a built one, after "?". An actor is also named by itself.
 */
#ifndef NINTENDO_GAME_PATHS_H
#define NINTENDO_GAME_PATHS_H

#include "format/reference.h"

/* Whether `text` has a folder, and a file's name with an extension. */
bool game_path_is_path(struct bytes text);
/* Whether an actor could be called so. */
bool game_path_is_name(struct bytes text);

/* Appends the path in the romfs that `text` stands for. Returns whether the game ships that. */
bool game_path_of_reference(struct bytes text, struct buffer *path);
/* Appends the path of the actor's parameters, which its pack holds. */
void game_path_of_actor(struct bytes name, struct buffer *path);

/* Of a message such as EventFlowMsg/Npc:Talk01, its file without ".msbt". Else empty. */
struct bytes game_path_of_message(struct bytes text);

extern const struct reference_rules game_path_rules;

#endif
