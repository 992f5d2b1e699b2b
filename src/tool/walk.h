/*
 * Visits a tree on all processors, in no fixed order. The work comes in legs: a folder, or the
 * rest of one that was given up because another thread had nothing to do.
 */
#ifndef TOOL_WALK_H
#define TOOL_WALK_H

#include "corefs/inspect.h"

/* Valid during the visit only. */
struct step {
    struct corefs *tree;
    const struct corefs_entry *entry;
    struct corefs_origin origin;
    const char *path;
    size_t container_length; /* of the path of the innermost container, or 0 */
    bool is_guessed;         /* that container, or this entry, is from corefs_entry_guess_folder */
    corefs_node folder;
    uint64_t position; /* at which corefs_list gives this entry */
    void *local;       /* the visitor's own for this leg, zeroed at its start */
};

enum walk_verdict {
    WALK_ON, /* and into this entry, if it is a folder */
    WALK_PAST,
    WALK_STOP,
};

struct walker {
    enum walk_verdict (*visit)(void *argument, const struct step *step);
    void *argument;
    size_t local_size;
    bool guesses_folders; /* also visit those; their entries are not for the corefs_entry_ calls */
    /* Optional: releases what `local` holds. */
    void (*end_item)(void *local);
    /* Optional: is told of a folder that cannot be listed, in place of the user. */
    void (*fail)(void *argument, const char *path, int result);
};

void walk_tree(struct corefs *tree, const struct walker *walker);

/* Whether the entry is the folder of a container, rather than a folder within one. */
bool step_is_container(const struct step *step);

#endif
