/*
 * Calls stat on one name in a folder of the source, without opening it.
 *
 * A link to a file is followed, and so is one to a folder outside the root, since mod managers
 * build whole trees of them. Other links stay links: dangling ones, loops, those to a folder that
 * is in the tree anyway, and all of them under allow_other, where the kernel must check each user's
 * access to the target.
 */
#ifndef TREE_SOURCE_STAT_ENTRY_H
#define TREE_SOURCE_STAT_ENTRY_H

#include <limits.h>

#include "tree/source/source.h"

struct scan_context {
    const struct corefs *tree;
    const struct source *folder;
    int descriptor;
    dev_t device;
    const char *real_path;
    bool saw_link; /* symbolic or hard: no watch covers its other end */
    char target[PATH_MAX];
};

/* 0, ENOENT for what is gone or left out (devices, FIFOs, the mount itself), or another errno. */
int stat_entry_read(struct scan_context *scan_context, const char *name, struct stat_entry *entry);

/*
 * An ACL may deny someone whom the mode allows. So if there is one, or that is unknown, this clears
 * the bits for group and others. An empty name means the folder itself.
 */
void stat_entry_apply_acl(struct stat *status, int folder, const char *name);

#endif
