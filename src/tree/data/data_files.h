/* Finds the user's data files, and guesses their kinds from their first bytes. */
#ifndef TREE_DATA_DATA_FILES_H
#define TREE_DATA_DATA_FILES_H

#include <limits.h>

#include "base/string_set.h"
#include "corefs/serve.h"
#include "tree/data/kinds.h"
#include "tree/data/load.h"
#include "tree/data/published.h"

/* A file, or one member of an archive. */
struct data_file {
    struct data_location location;
    const char *label; /* its path, and for a member the path in the archive after that */
    const char *name;  /* the end of `label` */
    uint64_t size;     /* of the file as it is stored */
    const struct published_file *published; /* by its name; or NULL */
    kind_set kinds;
    const struct error *fault; /* why it could not be read; or NULL */
};

/* Starts zeroed, except for `server` and `is_quick`. */
struct data_files {
    const struct corefs_server *server; /* its mount point is skipped; may be NULL */
    /*
     * Bounds the time: trusts a published name with the published size, opens no archive and gives
     * up on large folders. `is_incomplete` then says whether anything was skipped.
     */
    bool is_quick;
    bool is_incomplete;
    struct data_file *all; /* in a fixed order */
    size_t count, capacity;
    struct string_set paths; /* of the files and folders that were seen */
    struct arena arena;
};

/* $XDG_DATA_HOME/corefs, or its default. False if there is no home folder. */
bool data_default_folder(char path[PATH_MAX]);

/*
 * Adds the files at or below `count` paths or, if there are none, in the default folder. A failed
 * allocation is only noted as a transient error.
 */
void data_files_add_all(struct data_files *files, char *const *paths, size_t count);
void data_files_free(struct data_files *files);

#endif
