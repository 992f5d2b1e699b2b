/* The differences between two JSON views, value by value. */
#ifndef TOOL_DIFF_VALUE_DIFF_H
#define TOOL_DIFF_VALUE_DIFF_H

#include "tool/diff/changes.h"

/* With `ignores_lost_keys`, outermost keys that only `old` has are no change. */
void value_diff(struct changes *changes, const char *path, struct bytes old, struct bytes new,
                bool ignores_lost_keys);

#endif
