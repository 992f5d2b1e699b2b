/* For programs that check or compare trees, and so need to know what a node was made from. */
#ifndef COREFS_INSPECT_H
#define COREFS_INSPECT_H

#include "corefs/corefs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A stored file is a file of the source or a member of an archive, whether or not it opens. */
enum corefs_origin_flags {
    COREFS_STORED = 1,  /* a stored file, or a view of the bytes of one */
    COREFS_ARCHIVE = 2, /* a container of stored files, rather than of objects */
    COREFS_HAS_ID = 4,  /* in a container that has `.by-id` */
};

/* The strings are constants. The names of formats are for people, and may change. */
struct corefs_origin {
    const char *format;    /* of the container or document that it is or is a view of, or NULL */
    const char *container; /* the format of the container that it is in, or NULL */
    const char *suffix;    /* what its name adds to that of its subject; NULL if it is no view */
    uint32_t flags;
    uint64_t reserved[2];
};

/* For the entry being visited. The views of one subject are listed together, after it. */
void corefs_entry_origin(const struct corefs_entry *entry, struct corefs_origin *origin);

/*
 * Whether two nodes with COREFS_STORED come from the same bytes, compared with their wrappers on
 * and with no trust in checksums. Other nodes give EINVAL.
 */
int corefs_compare_stored(struct corefs *tree, corefs_node node, struct corefs *other_tree,
                          corefs_node other_node, bool *are_equal);

#ifdef __cplusplus
}
#endif

#endif
