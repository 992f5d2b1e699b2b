/* The field, label and place (see value_diff.h) of the values in hand, as a comparison descends. */
#ifndef TOOL_DIFF_VALUES_FIELD_NAMES_H
#define TOOL_DIFF_VALUES_FIELD_NAMES_H

#include "tool/diff/values/elements.h"

struct field_names {
    struct buffer field, label, place;
    struct buffer scratch;
};

/* Where to go back to. */
struct field_mark {
    size_t field, label, place;
};

struct field_names field_names_empty(void);
void field_names_free(struct field_names *names);

struct field_mark field_names_push_member(struct field_names *names, const struct json_tree *tree,
                                          const struct json_node *member);
/* The same, but the label has the member's own "name" and its key, in brackets. */
struct field_mark field_names_push_named_member(struct field_names *names,
                                                const struct json_tree *tree,
                                                const struct json_node *member);
/* One of the elements may be NULL. */
struct field_mark field_names_push_element(struct field_names *names,
                                           const struct json_tree trees[SIDE_COUNT],
                                           const struct element *old, const struct element *new);
void field_names_pop(struct field_names *names, struct field_mark mark);

#endif
