#include "tool/output.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "text/text.h"
#include "tool/progress.h"

static atomic_bool has_complained;
static atomic_int write_error;

__attribute__((format(printf, 1, 0))) static void write_message(const char *format, va_list args)
{
    char line[2 * PATH_MAX];
    vsnprintf(line, sizeof line, format, args);
    utf8_make_printable(line);
    fprintf(stderr, "%scorefs-tool: %s\n", progress_eraser(), line);
}

void warn_user(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    write_message(format, args);
    va_end(args);
}

bool complain(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    write_message(format, args);
    va_end(args);
    has_complained = true;
    return false;
}

bool succeeded(int result, const char *path)
{
    return result == 0 || complain("%s: %s", path[0] != '\0' ? path : ".", strerror(-result));
}

void need_memory(bool has_memory)
{
    if (has_memory)
        return;
    complain("out of memory");
    _exit(EXIT_ERROR);
}

void *allocated(void *block)
{
    need_memory(block != NULL);
    return block;
}

void print_escaped(const char *text)
{
    char storage[PATH_MAX];
    SCOPED(buffer_free) struct buffer escaped = buffer_over(storage, sizeof storage, SIZE_MAX);
    text_append_escaped(&escaped, bytes_of_string(text));
    print_buffer(&escaped);
}

bool output_is_terminal(void)
{
    static int is_terminal = -1;
    if (is_terminal < 0)
        is_terminal = isatty(STDOUT_FILENO);
    return is_terminal;
}

void set_colour(struct buffer *out, enum colour colour)
{
    if (!output_is_terminal())
        return;
    const char *refusal = getenv("NO_COLOR");
    if (!refusal || refusal[0] == '\0')
        buffer_printf(out, "\x1B[%dm", colour);
}

/* JSON and escaped text both double their backslashes, so this can be undone in either. */
static void print_with_overrides_escaped(struct bytes text)
{
    for (const uint8_t *at = text.data, *end = at + text.size; at < end;) {
        size_t length = utf8_override_length(at, end);
        if (length > 0)
            printf("\\u%04" PRIx32, utf8_decode(at, length));
        else
            putchar(*at);
        at += MAX(length, 1);
    }
}

void print_buffer(struct buffer *buffer)
{
    need_memory(!buffer->failed);
    if (buffer->size == 0)
        return;
    if (output_is_terminal())
        print_with_overrides_escaped(buffer_bytes(buffer));
    else
        fwrite(buffer->data, 1, buffer->size, stdout);
    buffer_rewind(buffer, 0);
}

bool output_flush(void)
{
    if ((fflush(stdout) != 0 || ferror(stdout)) && write_error == 0)
        write_error = errno;
    return write_error == 0;
}

bool output_is_closed(void)
{
    struct pollfd output = {.fd = STDOUT_FILENO};
    if (poll(&output, 1, 0) != 1 || !(output.revents & POLLERR))
        return false;
    raise(SIGPIPE);
    write_error = EPIPE;
    return true;
}

enum exit_status output_finish(enum exit_status status)
{
    if (!output_flush())
        complain("cannot write the output: %s", strerror(write_error));
    return has_complained ? EXIT_ERROR : status;
}
