#include "mount/ahead/standby.h"

#include <unistd.h>

enum {
    MIN_STREAK = 32,
    TICK_US = 4000,
};

void standby_init(struct standby *standby)
{
    *standby = (struct standby){.lock = PTHREAD_MUTEX_INITIALIZER};
}

void standby_note_request(struct standby *standby, uint32_t caller)
{
    if (atomic_exchange(&standby->caller, caller) == caller && caller != 0)
        standby->streak++;
    else
        standby->streak = 0;
}

bool standby_is_alone(const struct standby *standby)
{
    return standby->streak >= MIN_STREAK;
}

void standby_wait(struct standby *standby)
{
    if (!standby_is_alone(standby))
        return;
    pthread_mutex_lock(&standby->lock);
    for (;;) {
        uint_fast64_t streak = standby->streak;
        if (streak < MIN_STREAK || streak == standby->streak_at_tick)
            break;
        standby->streak_at_tick = streak;
        usleep(TICK_US);
    }
    pthread_mutex_unlock(&standby->lock);
}
