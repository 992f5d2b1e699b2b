/*
 * corefs: a game's data folder as an ordinary, read-only tree. corefs-tree(5) describes the tree.
 *
 * Every function may be called from any thread. Those that return int give 0, or a negated errno
 * with its usual meaning. EIO is for bytes that cannot be had (the reason goes to the log), and
 * ESTALE for a node whose source has changed (look its path up again).
 */
#ifndef COREFS_COREFS_H
#define COREFS_COREFS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

#include "corefs/options.h"

#ifdef __cplusplus
extern "C" {
#endif

#define COREFS_VERSION "0.2.0"

struct corefs;

/* Names one state of one file or folder. A number is never reused, and needs no release. */
typedef uint64_t corefs_node;

#define COREFS_ROOT ((corefs_node)1)

enum corefs_type {
    COREFS_FILE,
    COREFS_FOLDER,
    COREFS_LINK,
};

/* The word of the `views` option that lists a file. */
enum corefs_view {
    COREFS_VIEW_NONE,
    COREFS_VIEW_RAW,
    COREFS_VIEW_JSON,
    COREFS_VIEW_TEXT,
    COREFS_VIEW_MEDIA,
    COREFS_VIEW_META,
    COREFS_VIEW_RESOLVED,
};

enum corefs_flags {
    /* The name may lead elsewhere at any moment, and no watcher is told: do not cache it. */
    COREFS_VOLATILE = 1,
};

struct corefs_stat {
    corefs_node node;
    enum corefs_type type;
    enum corefs_view view;
    uint64_t size;    /* always exact */
    int64_t mtime_ns; /* that of the source file, since 1970 */
    uint32_t permissions, uid, gid;
    uint32_t flags;
    uint64_t reserved[2];
};

/*
 * Opens a folder, or one file, and reads nothing in it. `options` may be NULL, and is not kept. On
 * failure, `message` gets a sentence that names the cause.
 *
 * A folder stays as it was first seen, until a read meets a changed file in it. To follow every
 * change of the source, call corefs_serve.
 */
int corefs_open(const char *source, const struct corefs_options *options, struct corefs **tree,
                char message[COREFS_MESSAGE_SIZE]);
/* After all other calls have returned. Accepts NULL. */
void corefs_close(struct corefs *tree);

int corefs_stat(struct corefs *tree, corefs_node node, struct corefs_stat *stat);

/* One name in one folder, not "." or "..". `stat->flags` is set for ENOENT too. */
int corefs_lookup(struct corefs *tree, corefs_node folder, const char *name,
                  struct corefs_stat *stat);

/* A path from the root. Links are followed as long as they stay within the tree. */
int corefs_resolve(struct corefs *tree, const char *path, struct corefs_stat *stat);

/* The root is its own parent. */
int corefs_parent(struct corefs *tree, corefs_node node, corefs_node *parent);

/* Valid during the visit only. */
struct corefs_entry {
    const char *name;
    corefs_node node;
    enum corefs_type type;
    enum corefs_view view;
    uint64_t next; /* the position after this entry: never 0, and rising along a listing */
    /*
     * 0, or the negated errno with which looking into the entry failed. Then only its name is to
     * be trusted, its views may be missing, and a later listing may know better.
     */
    int error;
};

/* Returns false to stop. It may call any function here except corefs_close. */
typedef bool corefs_visitor(void *argument, const struct corefs_entry *entry);

/*
 * Visits the listed entries from `position`, which starts at 0. There is no "." or "..". An entry
 * with an error does not end the listing, but the first such error is the result.
 */
int corefs_list(struct corefs *tree, corefs_node folder, uint64_t position, corefs_visitor *visit,
                void *argument);

/* corefs_stat for the entry being visited, at less cost. */
int corefs_entry_stat(const struct corefs_entry *entry, struct corefs_stat *stat);

/* The number of bytes read, which is short only at the end of the file, or a negated errno. */
ssize_t corefs_read(struct corefs *tree, corefs_node file, uint64_t offset, void *buffer,
                    size_t size);

/* The pieces are valid during the call only. There are none at the end of the file. */
typedef void corefs_consumer(void *argument, const struct iovec *pieces, int count);

/* Reads without copying: on success, `consume` has been called once, with the whole range. */
int corefs_lend(struct corefs *tree, corefs_node file, uint64_t offset, size_t size,
                corefs_consumer *consume, void *argument);

/* corefs_lend for the entry being visited, at less cost. */
int corefs_entry_lend(const struct corefs_entry *entry, uint64_t offset, size_t size,
                      corefs_consumer *consume, void *argument);

/* A hint that the entry being visited will not be read again soon. It frees room in the cache. */
void corefs_entry_done(const struct corefs_entry *entry);

/* Writes a link's target, with a terminator, or gives ENAMETOOLONG. */
int corefs_readlink(struct corefs *tree, corefs_node link, char *target, size_t size);

#ifdef __cplusplus
}
#endif

#endif
