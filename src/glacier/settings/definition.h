/* What packagedefinition.txt tells: which game it is, and which patches that game loads. */
#ifndef GLACIER_SETTINGS_DEFINITION_H
#define GLACIER_SETTINGS_DEFINITION_H

#include "format/context.h"

#define DEFINITION_NAME "packagedefinition.txt"
#define RUNTIME_FOLDER "Runtime" /* of an installed game, with the packages and that file */
#define NO_PATCH_LEVEL UINT64_MAX

/*
 * The highest patch that the game loads for a partition such as "chunk0", by the definition at
 * `path`. NO_PATCH_LEVEL if there is none, or it lacks the partition, or after an error.
 */
uint64_t definition_patch_level(struct context *context, enum find_scope scope, const char *path,
                                const char *partition, struct error *error);

/* By the nearest definition, or that of base=. All three games if there is none that is sound. */
game_set definition_games(struct context *context);

#endif
