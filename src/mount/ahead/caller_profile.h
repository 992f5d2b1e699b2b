/*
 * What each calling thread has shown that it wants. find wants names, ls -l sizes, and grep bytes;
 * each is slowed several times over by being given what the next one needs.
 */
#ifndef MOUNT_AHEAD_CALLER_PROFILE_H
#define MOUNT_AHEAD_CALLER_PROFILE_H

#include "corefs/corefs.h"

struct caller_profile {
    bool wants_sizes;
    unsigned views;      /* a bit for each enum corefs_view that it has read */
    int64_t push_budget; /* bytes that are worth pushing for it now */
};

struct callers *callers_new(void);
void callers_free(struct callers *callers);

struct caller_profile callers_profile(struct callers *callers, pid_t caller);
struct caller_profile callers_note_listing(struct callers *callers, pid_t caller);
/* Of a file. */
void callers_note_lookup(struct callers *callers, pid_t caller);

/*
 * A read of a file's start, which pushing did not spare it. Each doubles the budget, so that what
 * is pushed in vain stays in proportion to what was read.
 */
void callers_note_read(struct callers *callers, pid_t caller, enum corefs_view view);
void callers_note_pushed(struct callers *callers, pid_t caller, int64_t bytes);

#endif
