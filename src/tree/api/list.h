/* The open node behind a struct corefs_entry, valid while the entry is being visited. */
#ifndef TREE_API_LIST_H
#define TREE_API_LIST_H

#include "corefs/inspect.h"
#include "tree/nodes/open_node.h"

struct visited_entry {
    struct corefs_entry entry;
    const struct open_node *node;
    bool is_titled; /* so the watcher does not know its name */
};

static inline const struct open_node *entry_node(const struct corefs_entry *entry)
{
    return ((const struct visited_entry *)entry)->node;
}

/* corefs_entry_check that keeps the view, in an empty buffer whose limit is MAX_VIEW_SIZE. */
int entry_render(const struct corefs_entry *entry, struct buffer *out, enum corefs_status *status,
                 corefs_fault_handler *handle, void *argument);

/* corefs_list for only the file or folder `id`, and its views. */
int list_one_row(struct corefs *tree, corefs_node id, corefs_visitor *visit, void *argument);
/* The same for a stored file that has views. Any other file is visited alone, listed or not. */
int list_file(struct corefs *tree, corefs_node id, corefs_visitor *visit, void *argument);

/* The `next` of a file that is visited alone. */
#define LONE_FILE_POSITION UINT64_MAX

/* A multiple of this is a position between two rows. */
#define POSITIONS_PER_ROW ((uint64_t)SLOT_COUNT)

/* The position after a folder's last row. */
int list_end(struct corefs *tree, corefs_node folder, uint64_t *end);

#endif
