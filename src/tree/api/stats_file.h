/*
 * `.corefs/stats.json`. Each lookup takes a reading under a node of its own, so that the size
 * stated for it stays true and no cache of an earlier reading applies.
 */
#ifndef TREE_API_STATS_FILE_H
#define TREE_API_STATS_FILE_H

#include "tree/node_id.h"

#define CONTROL_NAME ".corefs"
#define CONTROL_FOLDER ((corefs_node)CONTROL_UNIT << 32)

enum {
    CONTROL_TEXT_SIZE = 1024,
};

struct control *control_new(void);
void control_free(struct control *control);

/* As the public calls, for the control unit's nodes and for CONTROL_NAME in the root. */
int control_lookup(struct corefs *tree, corefs_node folder, const char *name,
                   struct corefs_stat *stat);
int control_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat);
/* The length of the text, or a negated errno. */
int control_read(struct corefs *tree, corefs_node node, char text[CONTROL_TEXT_SIZE]);

#endif
