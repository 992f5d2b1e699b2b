/* The user's lists of the paths in a game's packs: text, one path a line. */
#ifndef DECIMA_ARCHIVES_PATH_LIST_H
#define DECIMA_ARCHIVES_PATH_LIST_H

#include "format/context.h"

/* Its value is the paths one after another, each terminated, and then an empty one. */
extern const struct data_kind pack_path_lists;

#endif
