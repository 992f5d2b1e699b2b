/* The user's data files, each with its kind or the reason why it is unusable. */
#ifndef TREE_DATA_INVENTORY_H
#define TREE_DATA_INVENTORY_H

#include "tree/data/data_files.h"

enum survey_depth {
    SURVEY_QUICK,    /* a few milliseconds; reports only what is certain */
    SURVEY_THOROUGH, /* opens archives, and loads the files with unknown names */
    SURVEY_FULL,     /* loads every file */
};

struct surveyed_file {
    const struct data_file *file;
    const struct data_kind *kind; /* NULL if nothing can use it */
    kind_set kinds;               /* every kind that accepts it */
    game_set games;               /* the games that it is for, as far as is known */
    struct error fault;           /* why nothing can use it */
};

struct data_inventory {
    struct data_files found;
    struct surveyed_file *files; /* one for each of `found` */
};

/* With no `paths`, uses the default folder. False if memory is short. Free it either way. */
bool data_inventory_make(struct data_inventory *inventory, char *const *paths, size_t count,
                         enum survey_depth depth);
void data_inventory_free(struct data_inventory *inventory);

/* Whether the inventory has this file or an equivalent. */
bool data_inventory_provides(const struct data_inventory *inventory,
                             const struct published_file *wanted);

#endif
