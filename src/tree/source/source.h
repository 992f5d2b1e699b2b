/* The node ranges of the source. Each is one state of a file, a folder or a link. */
#ifndef TREE_SOURCE_SOURCE_H
#define TREE_SOURCE_SOURCE_H

#include <sys/stat.h>

#include "stream/file.h"
#include "tree/mods/game_walk.h"
#include "tree/node_range.h"

struct corefs;

struct source {
    struct node_range range;
    uint64_t stamp; /* from stat; when it changes, the range is replaced */
    uint64_t size;
    _Atomic int64_t mtime_ns; /* changes only for a folder */
    /*
     * A root's real path, where a followed link led, a shown link's text, or the names of a merged
     * folder's packages with a NUL after each and one more at the end, or the text of the mods'
     * ERROR.txt. Otherwise NULL.
     */
    char *target;
    struct folder *folder;
    struct file_identity *identity;          /* of a file whose stamp lacks the inode number */
    _Atomic(struct unreadable *) unreadable; /* see unreadable.h */
    union {
        corefs_node mod_node; /* of a file that a mod gives: where its bytes are */
        struct mod_set *mods; /* of a merged folder: those that it was made with, or NULL */
    };
    uint32_t list_index;       /* its index in listings, fixed for as long as the name exists */
    _Atomic uint32_t uid, gid; /* these and `mode` change only for a root */
    _Atomic uint16_t mode;
    uint16_t layer; /* not 0 if a mod gives it, so that it is not at its path on disk */
    _Atomic uint8_t format_id;
    uint8_t stamp_kind;
    atomic_bool needs_renewal; /* a file that it depends on has changed */
    atomic_bool mods_changed;  /* so has a mod's file that is part of its content */
    bool is_outside;           /* reached by a link that leaves the root */
    bool is_linked;            /* it can change by a path that is not in its folder */
    bool is_in_mod;            /* below the root of a mod, which the tree does not show */
    char name[];
};

/* The result of stat for one name in a folder. */
struct stat_entry {
    const char *name;
    enum range_kind kind;
    struct stat status;
    uint64_t stamp;
    enum stamp_kind stamp_kind;
    struct bytes target; /* empty, or as in struct source, terminators included */
    bool is_outside, is_linked;
    uint16_t layer;
    corefs_node mod_node;
    struct mod_set *mods;
};

/* If `path` is a file, the root is its folder, showing only that file. */
struct source *source_open_root(struct corefs *tree, const char *path, struct error *error);

struct source *source_new(struct corefs *tree, struct source *parent,
                          const struct stat_entry *entry);
/* For range_registry_init. */
void source_destroy(struct node_range *range);

/* The range itself or, if it is nested, the source that contains it. */
struct source *source_of(struct node_range *range);
struct source *source_parent(const struct source *source);
const struct source *source_root(const struct source *source);

/* The folder on disk of the tree's root. */
struct game_folder source_game_folder(const struct corefs *tree);

/* Appends its path in the source, or with `real` its absolute path with no links. */
void source_append_path(const struct source *source, bool real, struct buffer *path);

/* Writes the path for openat, and returns the directory descriptor that it is relative to. */
int source_locate(const struct source *source, struct buffer *path);

/* Only for layer 0. */
struct stream *source_open_file(struct corefs *tree, const struct source *source,
                                struct error *error);

int64_t source_mtime(const struct stat *status);
uint64_t source_folder_stamp(const struct stat *status, enum stamp_kind kind);

#endif
