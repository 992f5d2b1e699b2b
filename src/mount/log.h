/* Messages for the user: on standard error until the daemon detaches, then in the system log. */
#ifndef MOUNT_LOG_H
#define MOUNT_LOG_H

#include "base/error.h"

/* corefs(1) documents these. */
enum mount_exit {
    EXIT_OK = 0,
    EXIT_ERROR = 1,
    EXIT_USAGE = 2,
    EXIT_SOURCE = 3,
    EXIT_MOUNT = 4,
};

/* One printable line. */
void log_message(const char *format, ...) PRINTF_LIKE(1);

void log_to_syslog(void);

#endif
