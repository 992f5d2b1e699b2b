/*
 * Waiting a moment without going to sleep. Waking a thread on an idle core takes longer than most
 * requests do, above all in a virtual machine. But it costs a core, so only one thread of the
 * process lingers at a time, and none while other programs, or a second caller, could use that
 * core.
 */
#ifndef MOUNT_AHEAD_LINGER_H
#define MOUNT_AHEAD_LINGER_H

#include "mount/ahead/ahead.h"

/* Returns once `is_awaited` is true, the time is up, or lingering would be in somebody's way. */
void linger(const struct ahead *ahead, int64_t microseconds, bool (*is_awaited)(void *argument),
            void *argument);

#endif
