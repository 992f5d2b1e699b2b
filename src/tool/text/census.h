/* The first pass of `text`: which files hold text, and in which languages. It keeps no string. */
#ifndef TOOL_TEXT_CENSUS_H
#define TOOL_TEXT_CENSUS_H

#include <pthread.h>

#include "base/string_set.h"
#include "tool/text/speakers.h"
#include "tool/typed_path.h"

struct text_file {
    corefs_node node;
    const char *path;     /* with '*' for its language, so that its translations have the same */
    const char *language; /* of the strings that record none */
    size_t size;          /* of its keys and texts */
};

/* Starts zeroed, except for the lock and the folder. */
struct census {
    pthread_mutex_t lock;
    const char *folder; /* the name of the one that the tree shows; it may be a language */
    struct text_file *files;
    size_t file_count, file_capacity;
    struct string_set languages;
    unsigned *ranks; /* numbered like the languages */
    size_t rank_capacity;
    struct speakers speakers; /* of strings that are in another file than their dialogue */
    struct arena paths;
};

/* Adds what is at and below `path`, which counts from the tree's root. */
void census_add(struct census *census, struct corefs *tree, const struct tree_path *path);

/* Sorts the files by path and language, and drops those that were added twice. */
void census_finish(struct census *census);
void census_free(struct census *census);

#endif
