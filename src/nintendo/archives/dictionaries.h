/* The zstd dictionaries without which most of Tears of the Kingdom cannot be decompressed. */
#ifndef NINTENDO_ARCHIVES_DICTIONARIES_H
#define NINTENDO_ARCHIVES_DICTIONARIES_H

#include <zstd.h>

#include "format/context.h"

/*
 * The dictionary with this id: the game's own, else one of the user's data files. It stays valid
 * until `hold` is given to loan_return. NULL is an error, which names the remedy.
 */
const ZSTD_DDict *dictionary_find(struct context *context, unsigned id, struct loan *hold,
                                  struct error *error);

#endif
