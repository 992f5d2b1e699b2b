/* A node, opened: its unit and table held, and what it is worked out. */
#ifndef TREE_NODES_OPEN_NODE_H
#define TREE_NODES_OPEN_NODE_H

#include "format/reader.h"
#include "tree/source/source.h"

/* Row 0 of a unit of the source is that file or folder itself, and needs no table. */
struct open_node {
    struct corefs *tree;
    struct node_range *range;
    const struct directory *directory;
    struct cache_entry *directory_pin;
    row_id row;
    unsigned slot;
    bool is_link; /* the `.by-id` link to this facet */

    /* From node_describe. */
    uint8_t format_id;           /* FORMAT_UNKNOWN unless the row is a member */
    const struct reader *reader; /* of that nature */

    /* From node_select. */
    const struct view *view; /* NULL for the main and the stored facet */
    enum corefs_type type;
};

/* These two hold what they open until node_close, which is also safe after a failure. */
bool node_open(struct corefs *tree, corefs_node id, struct open_node *node, struct error *error);
/* Opens a folder for lookup and listing: `inside` always has a table. */
bool node_enter(const struct open_node *folder, struct open_node *inside, struct error *error);
void node_close(struct open_node *node);

/* The main facet of a row of `inside`, not yet described. It borrows from `inside`. */
struct open_node node_of_row(const struct open_node *inside, row_id row);

/* Finds out what the row is, which may take reading its first bytes. */
bool node_describe(struct open_node *node, struct error *error);

/* Moves to another facet of a described row. False if it can have none such. */
bool node_select(struct open_node *node, unsigned slot);

bool node_is_member(const struct open_node *node);
/* NULL unless the place is a row 0 in the source. */
struct source *node_source(const struct open_node *node);

corefs_node node_id(const struct open_node *node);
corefs_node node_parent(const struct open_node *node);

/* The row's name, without a view's suffix. */
const char *node_stem(const struct open_node *node, char storage[NAME_SIZE]);

void node_append_path(const struct open_node *node, struct buffer *path);

/* Logs a fault under the place's path. */
void node_log(const struct open_node *node, const struct error *fault);

/* How many containers the rows of `range` are in. */
unsigned node_range_depth(const struct node_range *range);

#endif
