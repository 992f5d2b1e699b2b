/*
 * Visits a tree on all processors. What the visits write comes out in the order of a depth-first
 * listing, and little of it waits in memory.
 */
#ifndef TOOL_WALK_H
#define TOOL_WALK_H

#include "base/buffer.h"
#include "corefs/inspect.h"

/* Valid during the visit only. */
struct step {
    struct corefs *tree;
    const struct corefs_entry *entry;
    struct corefs_origin origin;
    const char *path;
    size_t container_length; /* of the path of the innermost container, or 0 */
    bool is_guessed;         /* that container, or this entry, is from corefs_entry_guess_folder */
    void *local;             /* the visitor's state for a run of one folder, initially zeroed */
    void *per_thread;        /* the same for the thread */
    struct buffer *out;      /* for standard output, if the walker has a `write` */
    struct walk_thread *thread;
};

enum walk_verdict {
    WALK_ON, /* and into this entry, if it is a folder */
    WALK_PAST,
    WALK_STOP,
};

struct walker {
    enum walk_verdict (*visit)(void *argument, const struct step *step);
    void *argument;
    corefs_node top;      /* a folder, one file, or 0 for the root */
    const char *top_path; /* optional: what the paths start with */
    size_t local_size, per_thread_size;
    /* Optional: prints and empties a part of the output. Calls never overlap. */
    void (*write)(struct buffer *out);
    bool guesses_folders; /* also visit those; their entries are not for the corefs_entry_ calls */
    /* Optional: these release what the two states hold. */
    void (*end_local)(void *local);
    void (*end_per_thread)(void *per_thread);
    /* Optional: called for a folder that cannot be listed, instead of printing an error. */
    void (*fail)(void *argument, const char *path, int result);
};

/*
 * A `top` that is a stored file is visited as its folder lists it, with its views. Returns false if
 * a visit or a failed write stopped the walk.
 */
bool walk_tree(struct corefs *tree, const struct walker *walker);

/* For a visit that writes much: passes on `out`, or waits for room. False if the walk stopped. */
bool walk_flush(const struct step *step);

/* Whether the entry is the folder of a container, rather than a folder within one. */
bool step_is_container(const struct step *step);
/* Whether it is a stored file itself, rather than a view or a folder. */
bool step_is_stored_file(const struct step *step);

#endif
