/* The output of `diff`, written as the changes are found. */
#ifndef TOOL_DIFF_CHANGES_H
#define TOOL_DIFF_CHANGES_H

#include "text/json.h"

/* It must not be moved once begun. */
struct changes {
    bool wants_json;
    struct buffer out;
    struct json json;
    size_t count;
};

void changes_begin(struct changes *changes, bool wants_json);
void changes_end(struct changes *changes);

/* `what` is "added", "removed" or "changed". */
void changes_add_entry(struct changes *changes, const char *path, const char *what);
/* `old` and `new` are JSON text, or empty where there is no such value. */
void changes_add_value(struct changes *changes, const char *path, const char *field,
                       struct bytes old, struct bytes new);

#endif
