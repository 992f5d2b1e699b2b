/*
 * What each calling thread has asked for so far. find needs names, ls -l also sizes, and grep also
 * bytes. Giving one of them more than it needs makes it several times slower.
 */
#ifndef MOUNT_AHEAD_CALLER_PROFILE_H
#define MOUNT_AHEAD_CALLER_PROFILE_H

#include "corefs/corefs.h"

struct caller_profile {
    bool wants_sizes;
    unsigned views;      /* a bit for each enum corefs_view that it has read */
    int64_t push_budget; /* bytes that are worth pushing for it now */
};

/* Release it with free(). */
struct callers *callers_new(void);

struct caller_profile callers_profile(struct callers *callers, pid_t caller);
struct caller_profile callers_note_listing(struct callers *callers, pid_t caller);
/* Notes the lookup of a file. */
void callers_note_lookup(struct callers *callers, pid_t caller);

/*
 * Notes a read of a file's start. Each doubles the push budget, so that bytes pushed in vain stay
 * in proportion to those read.
 */
void callers_note_read(struct callers *callers, pid_t caller, enum corefs_view view);
void callers_note_pushed(struct callers *callers, pid_t caller, int64_t bytes);

#endif
