/*
 * Keeps all workers but one away from the device while a single thread makes every request. The
 * kernel wakes its readers in turn, so that each would start with cold caches, and often on another
 * core than the caller's.
 *
 * The others are back within two ticks of a second caller, or of a request that takes long.
 */
#ifndef MOUNT_AHEAD_STANDBY_H
#define MOUNT_AHEAD_STANDBY_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct standby {
    _Atomic uint32_t caller;
    atomic_uint_fast64_t streak; /* requests in a row from `caller` */
    pthread_mutex_t lock;        /* held by the one waiting worker that watches the streak */
    uint_fast64_t streak_at_tick;
};

void standby_init(struct standby *standby);

/* `caller` is 0 for a request that others may well overlap. */
void standby_note_request(struct standby *standby, uint32_t caller);

/* Whether one thread has made all the latest requests. */
bool standby_is_alone(const struct standby *standby);

/* Returns once one worker may not be enough. Another must be waiting for the next request. */
void standby_wait(struct standby *standby);

#endif
