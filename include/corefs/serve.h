/* For programs that serve a tree for a long time, and cache what it tells them. */
#ifndef COREFS_SERVE_H
#define COREFS_SERVE_H

#include "corefs/corefs.h"

#ifdef __cplusplus
extern "C" {
#endif

struct corefs_counter {
    const char *name;
    uint64_t value;
};

/* Start it zeroed: every member is optional. It is copied, but what it points to is not. */
struct corefs_server {
    void *argument;

    /* Where the tree is mounted, if it is: an absolute path with no links, never to be entered. */
    const char *mount_point;
    dev_t mount_device;

    /*
     * What to forget after a change of the source. They come from a thread of the tree's own that
     * holds no lock, so they may wait for other calls to the tree.
     */
    void (*name_changed)(void *argument, corefs_node folder, const char *name);
    void (*node_changed)(void *argument, corefs_node node);

    /* Fills in up to `room` counters for the "server" object of stats.json; returns how many. */
    size_t (*count)(void *argument, struct corefs_counter *counters, size_t room);

    void *reserved[4];
};

/* Starts following the source. Call it once, before the first lookup or listing, after any fork. */
int corefs_serve(struct corefs *tree, const struct corefs_server *server);

/* Decompresses a range of a file into the cache, if it is compressed, ahead of its being read. */
int corefs_prefetch(struct corefs *tree, corefs_node file, uint64_t offset, size_t size);

/* A hint that a range of a file has been read, and need not stay in the cache. */
void corefs_evict(struct corefs *tree, corefs_node file, uint64_t offset, size_t size);

/* Waits for the last call of name_changed and node_changed. The tree stays usable. */
void corefs_stop_serving(struct corefs *tree);

#ifdef __cplusplus
}
#endif

#endif
