/*
 * SOURCE and PATH as people type them: going on into an archive, with the ".zs" of the file on the
 * disk, or with backslashes.
 */
#ifndef TOOL_TYPED_PATH_H
#define TOOL_TYPED_PATH_H

#include <limits.h>

#include "tool/command.h"

/* A file or folder of the tree. */
struct tree_path {
    struct corefs_stat stat;
    char path[PATH_MAX]; /* as the tree spells it, from where SOURCE leads */
};

struct open_source {
    struct corefs *tree;
    const char *operand;
    char on_disk[PATH_MAX]; /* the file or folder that was opened */
    struct tree_path top;   /* where SOURCE leads; this path is from the tree's root */
};

/* These print an error on failure. Close the source in any case. `needs` may be NULL. */
bool source_open(struct open_source *source, const struct invocation *invocation,
                 const char *operand, const struct tree_needs *needs);
void source_close(struct open_source *source);

/* With `unwraps`, a last name X.zs stands for X, and otherwise for the stored bytes. */
bool source_find(const struct open_source *source, const char *typed, bool unwraps,
                 struct tree_path *found);

/* Calls `visit` for each PATH or, with none, for where SOURCE leads, until it returns false. */
void source_visit_paths(const struct open_source *source, char *const *typed, size_t count,
                        bool (*visit)(void *argument, struct corefs *tree,
                                      const struct tree_path *path),
                        void *argument);

/* Takes ".zs" off each name of a path or a glob, also before a view's suffix. */
void typed_path_unwrap(char *path);

#endif
