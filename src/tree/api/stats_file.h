/*
 * `.corefs/stats.json`. Each lookup takes a sample with a new node id, so that its size stays
 * exact and no cached copy of an earlier sample is served.
 */
#ifndef TREE_API_STATS_FILE_H
#define TREE_API_STATS_FILE_H

#include "tree/node_id.h"

#define STATS_FOLDER_NAME ".corefs"
#define STATS_FOLDER ((corefs_node)STATS_RANGE << 32)

enum {
    STATS_TEXT_SIZE = 1024,
};

/* Release it with free(). */
struct stats_file *stats_file_new(void);

/* Like the public calls, for the nodes of STATS_RANGE and for STATS_FOLDER_NAME in the root. */
int stats_file_lookup(struct corefs *tree, corefs_node folder, const char *name,
                      struct corefs_stat *stat);
int stats_file_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat);
/* The length of the text, or a negated errno. */
int stats_file_read(struct corefs *tree, corefs_node node, char text[STATS_TEXT_SIZE]);

#endif
