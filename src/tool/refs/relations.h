/* What `refs` has found, and its report. */
#ifndef TOOL_REFS_RELATIONS_H
#define TOOL_REFS_RELATIONS_H

#include "base/string_set.h"
#include "corefs/inspect.h"

enum relation {
    RELATION_AT,
    RELATION_USES,
    RELATION_IN_BASE, /* used, and in base= alone, so named by its path there */
    RELATION_MISSING, /* used, but not in the tree, so named as it is referred to */
    RELATION_USED_BY,
    RELATION_COUNT,
};

/* Starts zeroed. */
struct relations {
    struct string_set sets[RELATION_COUNT];
};

void relations_add(struct relations *relations, enum relation relation, struct bytes path);
void relations_add_missing(struct relations *relations, const struct corefs_reference *target);
/* Sorted, each once. After this, they can only be freed. */
void relations_print(struct relations *relations, bool as_json);
void relations_free(struct relations *relations);

#endif
