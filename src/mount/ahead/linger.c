#include "mount/ahead/linger.h"

#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

enum {
    SAMPLE_INTERVAL_US = 2000,
    CROWDED_AFTER_US = 50000, /* many samples catch a caller and its worker both awake */
};

static atomic_flag is_taken = ATOMIC_FLAG_INIT; /* guards the two below */
static int64_t sampled_us, last_room_us;

/* The fourth field of /proc/loadavg starts with the number of threads that can run. */
static bool has_room(void)
{
    char text[64] = "";
    int file = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    char *slash = read(file, text, sizeof text - 1) > 0 ? strchr(text, '/') : NULL;
    close(file);
    const char *space = slash ? memrchr(text, ' ', (size_t)(slash - text)) : NULL;
    cpu_set_t cores;
    return space && sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) > 1 &&
           strtol(space, NULL, 10) <= CPU_COUNT(&cores);
}

void linger(const struct ahead *ahead, int64_t microseconds, bool (*is_awaited)(void *argument),
            void *argument)
{
    if (!ahead_uses(ahead, AHEAD_LINGER) || !standby_is_alone(&ahead->standby) ||
        atomic_flag_test_and_set(&is_taken))
        return;
    int64_t start = clock_us();
    if (start - sampled_us > SAMPLE_INTERVAL_US) {
        sampled_us = start;
        last_room_us = has_room() ? start : last_room_us;
    }
    if (start - last_room_us < CROWDED_AFTER_US) {
        while (!is_awaited(argument) && clock_us() - start < microseconds)
            continue;
    }
    atomic_flag_clear(&is_taken);
}
