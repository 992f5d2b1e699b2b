/*
 * Errors with an offset, a cause and a remedy.
 *
 * There are two kinds. A format error is in the input: it recurs on every attempt, so it may be
 * shown in the tree and cached. A transient error (no memory, a failed read, a source that changed)
 * may not recur, so nothing made while it happened may be cached.
 *
 * The first error stored wins, because later ones are usually its consequences.
 */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Before a local variable: `release` is called with its address when it goes out of scope. */
#define SCOPED(release) __attribute__((cleanup(release)))

#define NO_OFFSET UINT64_MAX

enum {
    ERROR_PART_SIZE = 256,
    ERROR_TEXT_SIZE = 2 * ERROR_PART_SIZE + 64,
};

/* Starts zeroed. */
struct error {
    int code; /* 0, EBADMSG for a format error, or the errno of a transient one */
    uint64_t offset;
    char cause[ERROR_PART_SIZE];
    char remedy[ERROR_PART_SIZE];
};

/* These return false, so that `return format_error(...)` ends a function that reports success. */
bool format_error(struct error *error, uint64_t offset, const char *format, ...) PRINTF_LIKE(3);
bool error_remedy(struct error *error, const char *format, ...) PRINTF_LIKE(2);
bool transient_error(struct error *error, int code, const char *format, ...) PRINTF_LIKE(3);
bool error_no_memory(struct error *error);
bool error_stale(struct error *error); /* the source has changed */
bool error_copy(struct error *error, const struct error *from);

/* Puts words before the cause: what was being read, such as a field's name. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);

void error_clear(struct error *error);
bool is_format_error(const struct error *error);

/* The errno that a caller of the tree sees. */
int error_errno(const struct error *error);

/* Writes "offset N: cause; remedy" as one line of UTF-8, whatever bytes the cause quotes. */
const char *error_describe(const struct error *error, char text[ERROR_TEXT_SIZE]);

/*
 * Transient errors are also noted per thread, so that whoever caches a result learns of one even if
 * the code that met it carried on. Watches nest.
 */
void transient_note(int code);
int transient_watch(void);
/* Ends the watch that returned `outer`. If one was noted, replaces `error` and returns true. */
bool transient_seen(int outer, struct error *error);
/* Ends the watch, and forgets any error noted in it: the caller has a fallback. */
void transient_dismiss(int outer);

#endif
