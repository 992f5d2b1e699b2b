/* Compares the user's data files with those that a source needs. For corefs and corefs-tool. */
#ifndef TREE_DATA_SURVEY_H
#define TREE_DATA_SURVEY_H

#include "tree/data/game_guess.h"
#include "tree/data/inventory.h"

struct lack {
    const struct published_file *file;
    /* The source may be one of several games, and the file for another of them is present. */
    bool is_optional;
    bool is_in_default_folder; /* it is there, but data= overrides that folder */
};

struct survey {
    struct game_guess games;
    struct data_inventory inventory;
    struct lack *lacks;
    size_t lack_count, lack_capacity;
    char default_folder[PATH_MAX]; /* empty if there is none */
    bool uses_default_folder;      /* there is no data= option */
};

/* These give false if memory is short. Free the survey either way. */
bool survey_source(struct survey *survey, struct corefs *tree, enum survey_depth depth);
/* Only the inventory, of the files that `options` name. */
bool survey_data_files(struct survey *survey, const struct corefs_options *options,
                       enum survey_depth depth);
void survey_free(struct survey *survey);

#endif
