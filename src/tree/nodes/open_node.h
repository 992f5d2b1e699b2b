/* A node, opened: its unit and table held, and what it is worked out. */
#ifndef TREE_NODES_OPEN_NODE_H
#define TREE_NODES_OPEN_NODE_H

#include "format/reader.h"
#include "tree/source/source.h"

/* Row 0 of a unit of the source is that file or folder itself, and needs no table. */
struct place {
    struct corefs *tree;
    struct unit *unit;
    const struct table *table;
    struct cache_entry *table_pin;
    row_id row;
    unsigned facet;
    bool is_link; /* the `.by-id` link to this facet */

    /* From place_describe. */
    uint8_t nature;              /* NATURE_UNKNOWN unless the row is a member */
    const struct reader *reader; /* of that nature */

    /* From place_select. */
    const struct view *view; /* NULL for the main and the stored facet */
    enum corefs_type type;
};

/* These two hold what they open until place_close, which is also safe after a failure. */
bool place_open(struct corefs *tree, corefs_node node, struct place *place, struct error *error);
/* Opens a folder for lookup and listing: `inside` always has a table. */
bool place_enter(const struct place *folder, struct place *inside, struct error *error);
void place_close(struct place *place);

/* The main facet of a row of `inside`, not yet described. It borrows from `inside`. */
struct place place_of_row(const struct place *inside, row_id row);

/* Finds out what the row is, which may take reading its first bytes. */
bool place_describe(struct place *place, struct error *error);

/* Moves to another facet of a described row. False if it can have none such. */
bool place_select(struct place *place, unsigned facet);

bool place_is_member(const struct place *place);
/* NULL unless the place is a row 0 in the source. */
struct source *place_source(const struct place *place);

corefs_node place_node(const struct place *place);
corefs_node place_parent(const struct place *place);

/* The row's name, without a view's suffix. */
const char *place_stem(const struct place *place, char storage[NAME_SIZE]);

/* Logs a fault under the place's path. */
void place_log(const struct place *place, const struct error *fault);

/* How many containers the rows of `unit` are in. */
unsigned unit_depth(const struct unit *unit);

#endif
