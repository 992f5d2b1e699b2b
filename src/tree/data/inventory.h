/* The data files at hand, each with what it is or why nothing can use it. */
#ifndef TREE_DATA_INVENTORY_H
#define TREE_DATA_INVENTORY_H

#include "tree/data/data_files.h"

enum survey_depth {
    SURVEY_QUICK,    /* a few milliseconds; says nothing where it cannot be sure */
    SURVEY_THOROUGH, /* opens archives, and loads the files whose names do not say what they are */
    SURVEY_FULL,     /* loads every file */
};

struct surveyed_file {
    const struct data_file *file;
    const struct data_kind *kind; /* NULL if nothing can use it */
    kind_set kinds;               /* all that can */
    game_set games;               /* those that its content is for, as far as is known */
    struct error fault;           /* why nothing can use it */
};

struct data_inventory {
    struct data_files found;
    struct surveyed_file *files; /* as many */
};

/* Of `paths`, or with none of the default folder. False if memory is short; free it either way. */
bool data_inventory_make(struct data_inventory *inventory, char *const *paths, size_t count,
                         enum survey_depth depth);
void data_inventory_free(struct data_inventory *inventory);

/* Whether it has this file, or one that does its job. */
bool data_inventory_provides(const struct data_inventory *inventory,
                             const struct published_file *wanted);

#endif
