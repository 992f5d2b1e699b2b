/* The data files that community projects publish, and what each is for. */
#ifndef TREE_DATA_PUBLISHED_H
#define TREE_DATA_PUBLISHED_H

#include "format/context.h"

/* Shared by the files that do the same job for different games. */
struct data_purpose {
    const char *gives;
    const char *loss; /* the consequence of lacking it */
    const struct data_kind *kind;
    game_set only_if; /* a NEEDS_ flag, or 0 */
};

struct published_file {
    const char *name;
    const struct data_purpose *purpose;
    game_set games;
    const char *url; /* NULL for what comes from the user's own game */
    uint64_t size;
    const char *sha256; /* NULL, and the size 0, for a file that keeps growing */
    const char *alias;  /* another name that it is known by; or NULL */
};

/* Ends with one that has no name. */
extern const struct published_file published_files[];

/* The published file with this name, ignoring case and any compression suffix; or NULL. */
const struct published_file *published_file_named(const char *name);

#endif
