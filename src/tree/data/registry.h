/* The user's data files (`-o data=`). Each is found, recognised and loaded when first needed. */
#ifndef TREE_DATA_REGISTRY_H
#define TREE_DATA_REGISTRY_H

#include "corefs/corefs.h"
#include "format/context.h"
#include "tree/data/game_guess.h"

struct library *library_new(void);
void library_free(struct library *library);

/* As context_knowledge. Trouble also ends the list, and is noted. */
bool library_get(struct corefs *tree, const struct knowledge_kind *kind, size_t number,
                 struct knowledge *knowledge);

/* By a quick look at the source, which is taken once. Their type databases are tried first. */
struct game_guess library_games(struct corefs *tree);

size_t library_footprint(const struct library *library);

#endif
