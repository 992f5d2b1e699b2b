/*
 * An inotify watch that tells whether one file has been written to. It also keeps the file's inode
 * in the kernel's memory, without holding the file open. Safe from any thread.
 */
#ifndef STREAM_WRITE_WATCH_H
#define STREAM_WRITE_WATCH_H

#include <stdbool.h>
#include <stdint.h>

/* Starts zeroed. */
struct write_watch {
    struct watched_file *file;
    uint64_t writes_at_start;
};

/* Does nothing if watches have run out. */
void write_watch_start(struct write_watch *watch, int descriptor);
/* These two accept a watch that has not started. */
bool write_watch_has_fired(const struct write_watch *watch);
void write_watch_stop(struct write_watch *watch);

#endif
