/* Messages, output and the exit status. */
#ifndef TOOL_OUTPUT_H
#define TOOL_OUTPUT_H

#include "base/buffer.h"

/* As in diff(1). corefs-tool(1) documents these. */
enum exit_status {
    EXIT_OK = 0,
    EXIT_FINDING = 1, /* a difference, a fault, or an id that nothing has */
    EXIT_ERROR = 2,
};

/* One printable line on standard error, from any thread. */
void warn_user(const char *format, ...) PRINTF_LIKE(1);
/* The same, and the run will end with EXIT_ERROR. Returns false. */
bool complain(const char *format, ...) PRINTF_LIKE(1);
/* Calls complain unless `result`, from a call to the tree, is 0. Returns whether it was. */
bool succeeded(int result, const char *path);

/* These exit if an allocation failed, so do not use them while a file is half written. */
void need_memory(bool has_memory);
void *allocated(void *block);

/* Of standard output. The first call must come before any thread starts. */
bool output_is_terminal(void);

/* The parameters of the terminal's SGR sequence. */
enum colour {
    COLOUR_NONE = 0,
    COLOUR_BOLD = 1,
    COLOUR_RED = 31,
    COLOUR_GREEN = 32,
    COLOUR_YELLOW = 33,
    COLOUR_MAGENTA = 35,
    COLOUR_CYAN = 36,
};

/* Appends nothing unless the output is a terminal, and NO_COLOR is unset or empty. */
void set_colour(struct buffer *out, enum colour colour);

/* Writes a path or a message to standard output, with control characters escaped. */
void print_escaped(const char *text);
/* Writes JSON or escaped text, and empties the buffer. A terminal gets no direction override. */
void print_buffer(struct buffer *buffer);

/* False if a write has failed. */
bool output_flush(void);
/* Whether nobody reads the output any more. Then it raises SIGPIPE, as the next write would. */
bool output_is_closed(void);

/* Flushes standard output, and gives the status to exit with. */
enum exit_status output_finish(enum exit_status status);

#endif
