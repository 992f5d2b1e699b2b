/*
 * A short busy wait. Waking a thread on an idle core takes longer than most requests do, above all
 * in a virtual machine. But spinning costs a core, so only one thread does it at a time, and none
 * while other programs, or a second caller, could use that core.
 */
#ifndef MOUNT_AHEAD_LINGER_H
#define MOUNT_AHEAD_LINGER_H

#include "mount/ahead/ahead.h"

/* Spins until `is_awaited` is true or the time is up. Returns at once if no core is spare. */
void linger(const struct ahead *ahead, int64_t microseconds, bool (*is_awaited)(void *argument),
            void *argument);

#endif
