#include "base/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/utf8.h"

static _Thread_local int thread_transient;

__attribute__((format(printf, 4, 0))) static void
store(struct error *error, int code, uint64_t offset, const char *format, va_list args)
{
    if (error->code != 0)
        return;
    error->code = code;
    error->offset = offset;
    error->remedy[0] = '\0';
    vsnprintf(error->cause, sizeof error->cause, format, args);
}

bool format_error(struct error *error, uint64_t offset, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    store(error, EBADMSG, offset, format, args);
    va_end(args);
    return false;
}

bool error_remedy(struct error *error, const char *format, ...)
{
    if (!is_format_error(error) || error->remedy[0] != '\0')
        return false;
    va_list args;
    va_start(args, format);
    vsnprintf(error->remedy, sizeof error->remedy, format, args);
    va_end(args);
    return false;
}

bool transient_error(struct error *error, int code, const char *format, ...)
{
    transient_note(code);
    va_list args;
    va_start(args, format);
    store(error, code, NO_OFFSET, format, args);
    va_end(args);
    return false;
}

bool error_no_memory(struct error *error)
{
    return transient_error(error, ENOMEM, "out of memory");
}

bool error_stale(struct error *error)
{
    return transient_error(error, ESTALE, "the source has changed");
}

bool error_copy(struct error *error, const struct error *from)
{
    if (error->code == 0)
        *error = *from;
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    char cause[2 * ERROR_PART_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, ERROR_PART_SIZE, format, args);
    va_end(args);
    memcpy(cause + strlen(cause), error->cause, strlen(error->cause) + 1);
    cause[ERROR_PART_SIZE - 1] = '\0';
    memcpy(error->cause, cause, strlen(cause) + 1);
    return false;
}

void error_clear(struct error *error)
{
    error->code = 0;
    error->cause[0] = '\0';
    error->remedy[0] = '\0';
}

bool is_format_error(const struct error *error)
{
    return error->code == EBADMSG;
}

int error_errno(const struct error *error)
{
    return error->code == 0 || is_format_error(error) ? EIO : error->code;
}

const char *error_describe(const struct error *error, char text[ERROR_TEXT_SIZE])
{
    char place[32] = "";
    if (error->offset != NO_OFFSET)
        snprintf(place, sizeof place, "offset %" PRIu64 ": ", error->offset);
    snprintf(text, ERROR_TEXT_SIZE, "%s%s%s%s", place, error->cause,
             error->remedy[0] != '\0' ? "; " : "", error->remedy);
    utf8_make_printable(text);
    return text;
}

void transient_note(int code)
{
    if (thread_transient == 0)
        thread_transient = code;
}

int transient_watch(void)
{
    int outer = thread_transient;
    thread_transient = 0;
    return outer;
}

bool transient_seen(int outer, struct error *error)
{
    int code = thread_transient;
    if (outer != 0)
        thread_transient = outer;
    if (code == 0)
        return false;
    if (error->code != code) {
        error_clear(error);
        transient_error(error, code, "%s", strerror(code));
    }
    return true;
}

void transient_dismiss(int outer)
{
    thread_transient = outer;
}
