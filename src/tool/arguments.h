/* The command line of corefs-tool, and its help. */
#ifndef TOOL_ARGUMENTS_H
#define TOOL_ARGUMENTS_H

#include "tool/command.h"

typedef enum exit_status command_runner(const struct invocation *invocation);

/* NULL if there is nothing to run. Start `invocation` zeroed, and free it either way. */
command_runner *arguments_parse(int count, char **words, struct invocation *invocation);
void invocation_free(struct invocation *invocation);

/* Prints the usage of the command of this name, as an error. */
void complain_of_usage(const char *name);

#endif
