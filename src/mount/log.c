#include "mount/log.h"

#include <limits.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <syslog.h>

#include "text/text.h"

static atomic_bool is_detached;

void log_message(const char *format, ...)
{
    char line[2 * PATH_MAX];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    utf8_make_printable(line);
    if (is_detached)
        syslog(LOG_WARNING, "%s", line);
    else
        fprintf(stderr, "corefs: %s\n", line);
}

void log_to_syslog(void)
{
    openlog("corefs", LOG_PID, LOG_USER);
    is_detached = true;
}
