/* The user's data files (`-o data=`). Each is found, recognised and loaded when first needed. */
#ifndef TREE_DATA_REGISTRY_H
#define TREE_DATA_REGISTRY_H

#include "corefs/corefs.h"
#include "format/context.h"
#include "tree/data/game_guess.h"

struct data_registry *data_registry_new(void);
void data_registry_free(struct data_registry *registry);

/* Like context_data_file. A transient error is noted, and also gives false. */
bool data_registry_get(struct corefs *tree, const struct data_kind *kind, size_t number,
                       struct loaded_data *data);

/* A quick guess at the source's games, made once. Their data files are tried first. */
struct game_guess data_registry_games(struct corefs *tree);

size_t data_registry_footprint(const struct data_registry *registry);

#endif
