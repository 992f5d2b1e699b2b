/* Compares two files or links at the current path: by value where they are JSON, else by bytes. */
#ifndef TOOL_DIFF_FILE_DIFF_H
#define TOOL_DIFF_FILE_DIFF_H

#include "tool/diff/tree_diff.h"

/* The same entry in both trees. Outside this module, one side may be NULL. */
struct entry_pair {
    const struct kept_entry *old, *new;
};

/* What is known of an item so far, which decides whether to compare its bytes too. */
struct findings {
    bool is_stored, is_stored_equal;
    bool has_new_references; /* which show in its .json though its bytes are equal */
    bool has_json_view, has_changed_values;
    bool has_fields, has_extra;
};

/* Give an item's views before the bytes that they explain. */
void file_diff(struct tree_diff *diff, struct entry_pair pair, struct findings *findings);
/* Reports "changed" if the bytes differ. */
void file_diff_bytes(struct tree_diff *diff, struct entry_pair pair);

#endif
