/* Messages for the user: on standard error until the daemon detaches, then in the system log. */
#ifndef MOUNT_LOG_H
#define MOUNT_LOG_H

#include "base/error.h"

/* corefs(1) documents these. */
enum exit_status {
    EXIT_OK = 0,
    EXIT_TROUBLE = 1,
    EXIT_USAGE = 2,
    EXIT_SOURCE = 3,
    EXIT_MOUNT = 4,
};

/* One printable line. */
void report(const char *format, ...) PRINTF_LIKE(1);

void report_to_syslog(void);

#endif
