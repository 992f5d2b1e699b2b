/* The output of `diff`, written as the changes are found. */
#ifndef TOOL_DIFF_CHANGES_H
#define TOOL_DIFF_CHANGES_H

#include "text/json.h"
#include "tool/diff/file_counts.h"
#include "tool/globs.h"

struct title;

/* Borrowed for the call. Members that do not apply are zero. */
struct change {
    const char *path;
    const char *what;      /* "added", "removed", "changed" or "value" */
    const char *field;     /* of a value, or with "changed" of an array that was reordered */
    const char *label;     /* the field, with identities in place of indices */
    struct bytes old, new; /* JSON on one line, or empty where there is no such value */
    const char *old_type, *new_type; /* only where the type has changed */
    const char *place;               /* the field in OLD's terms; see value_diff.h */
};

struct changes_style {
    bool wants_json, wants_stat;
    bool wants_labels;   /* lines have titles, and labels in place of fields */
    bool wants_titles;   /* lines have the titles that their paths lack */
    bool wants_entities; /* see entity_diff.h */
    struct globs globs;
    /* Optional: gets each change, and nothing is printed. */
    void (*collect)(void *argument, const struct change *change);
    void *argument;
};

/* What the next changes are found in. All zero if nothing is known but their paths. */
struct changes_scope {
    struct title *title;
    size_t file_length; /* how much of their paths is that of the innermost stored file */
    struct title *file_title;
    bool is_picked; /* by a glob, whatever their own paths */
};

/* It must not be moved once begun. */
struct changes {
    struct changes_style style;
    struct changes_scope scope;
    struct buffer out;
    struct json json;
    struct file_counts files;
    size_t count;        /* of all that were added */
    size_t picked_count; /* of those that the globs let through */
};

void changes_begin(struct changes *changes, const struct changes_style *style);
void changes_end(struct changes *changes);

void changes_add(struct changes *changes, const struct change *change);
/* The same for a whole file or folder. */
void changes_add_entry(struct changes *changes, const char *path, const char *what);

/* Writes the `old` or `new` of a change under this key, unless it is empty. */
void changes_put_value(struct json *json, const char *key, struct bytes value);

#endif
