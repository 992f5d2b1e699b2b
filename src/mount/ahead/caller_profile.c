#include "mount/ahead/caller_profile.h"

#include <pthread.h>

#include "base/clock.h"
#include "base/memory.h"

enum {
    SLOT_COUNT = 251,
    FORGOTTEN_AFTER_MS = 2000,
    LOOKUPS_BEFORE_SIZES = 4,
    READS_BEFORE_PUSHING = 4,
    FIRST_BUDGET = 64 * 1024,
    MAX_DOUBLINGS = 10,
};

struct caller {
    pid_t id;
    int64_t last_seen_ms;
    unsigned lookups, reads;
    bool has_listed;
    struct caller_profile profile;
};

struct callers {
    pthread_mutex_t lock;
    struct caller slots[SLOT_COUNT];
};

struct callers *callers_new(void)
{
    struct callers *callers = memory_zeroed(1, sizeof *callers);
    if (callers)
        pthread_mutex_init(&callers->lock, NULL);
    return callers;
}

static struct caller *lock_caller(struct callers *callers, pid_t id)
{
    int64_t now = clock_ms();
    pthread_mutex_lock(&callers->lock);
    struct caller *caller = &callers->slots[(unsigned)id % SLOT_COUNT];
    if (caller->id != id || now - caller->last_seen_ms > FORGOTTEN_AFTER_MS)
        *caller = (struct caller){.id = id};
    caller->last_seen_ms = now;
    return caller;
}

struct caller_profile callers_profile(struct callers *callers, pid_t caller)
{
    struct caller_profile profile = lock_caller(callers, caller)->profile;
    pthread_mutex_unlock(&callers->lock);
    return profile;
}

struct caller_profile callers_note_listing(struct callers *callers, pid_t caller)
{
    struct caller *known = lock_caller(callers, caller);
    struct caller_profile profile = known->profile;
    known->has_listed = true;
    pthread_mutex_unlock(&callers->lock);
    return profile;
}

void callers_note_lookup(struct callers *callers, pid_t caller)
{
    struct caller *known = lock_caller(callers, caller);
    known->profile.wants_sizes |= ++known->lookups >= LOOKUPS_BEFORE_SIZES || known->has_listed;
    pthread_mutex_unlock(&callers->lock);
}

void callers_note_read(struct callers *callers, pid_t caller, enum corefs_view view)
{
    struct caller *known = lock_caller(callers, caller);
    known->profile.views |= 1U << view;
    if (++known->reads >= READS_BEFORE_PUSHING) {
        unsigned doublings = MIN(known->reads - READS_BEFORE_PUSHING, MAX_DOUBLINGS);
        known->profile.push_budget = (int64_t)FIRST_BUDGET << doublings;
        known->profile.wants_sizes = true;
    }
    pthread_mutex_unlock(&callers->lock);
}

void callers_note_pushed(struct callers *callers, pid_t caller, int64_t bytes)
{
    lock_caller(callers, caller)->profile.push_budget -= bytes;
    pthread_mutex_unlock(&callers->lock);
}
