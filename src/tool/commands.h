/* The table of commands and their flags, for parsing and for --help. */
#ifndef TOOL_COMMANDS_H
#define TOOL_COMMANDS_H

#include "tool/arguments.h"

struct flag {
    char letter;       /* or 0 */
    const char *name;  /* NULL ends a list */
    const char *value; /* what its argument is called, or NULL if it takes none */
    size_t field;      /* in struct invocation: a bool or, with a value, a struct word_list */
    const char *help;
};

struct command {
    const char *name; /* NULL ends the table */
    const char *usage;
    const char *purpose;
    size_t min_operands, max_operands;
    command_runner *run;
    const struct flag *flags;
    const char *notes; /* for its own help */
};

enum {
    MAX_FLAGS = 16, /* of one command */
};

extern const struct command commands[];

/* Prints the help of one command or, for NULL, of all. */
void commands_print_help(const struct command *command);

#endif
