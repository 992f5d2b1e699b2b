/* Searching one file of the tree. */
#ifndef TOOL_GREP_FILE_SEARCH_H
#define TOOL_GREP_FILE_SEARCH_H

#include "tool/grep/results.h"
#include "tool/walk.h"

/* One thread's state. Starts zeroed. */
struct searcher {
    struct matcher matcher;
    struct buffer text; /* a view, or the part of a stored file that is being searched */
};

void searcher_open(struct searcher *searcher, const struct pattern *pattern);
void searcher_close(struct searcher *searcher);

/*
 * Adds the results of the step's file, and returns whether a line matched. A file with a NUL in it
 * is binary. Afterwards, check the matcher's error.
 */
bool file_search(struct searcher *searcher, const struct step *step, const struct results *results,
                 bool searches_binary);

#endif
