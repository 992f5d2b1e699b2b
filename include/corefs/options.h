/* The options of a tree, spelled as for `corefs -o`. corefs(1) describes each. */
#ifndef COREFS_OPTIONS_H
#define COREFS_OPTIONS_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define COREFS_MESSAGE_SIZE 1024

struct corefs_options;

/* The defaults, or NULL if memory is short. */
struct corefs_options *corefs_options_new(void);
/* Accepts NULL. */
void corefs_options_free(struct corefs_options *options);

/*
 * Applies one option, such as "cache=64m" or "verify". Returns 0, -ENOENT for an unknown name,
 * -EINVAL for a bad value or -ENOMEM; `message` then gets a sentence that names the option.
 */
int corefs_options_set(struct corefs_options *options, const char *option,
                       char message[COREFS_MESSAGE_SIZE]);

/* Lines that describe the options, for a program's --help. */
const char *corefs_options_help(void);

/* Gets one printable line for each fault found, from any thread. The default is to drop them. */
typedef void corefs_logger(void *argument, const char *line);
void corefs_options_set_logger(struct corefs_options *options, corefs_logger *log, void *argument);

#define COREFS_NO_OFFSET UINT64_MAX

/* Valid during the call only. All but `message` may hold any bytes. */
struct corefs_fault {
    const char *path;
    uint64_t offset; /* or COREFS_NO_OFFSET */
    const char *cause;
    const char *remedy;  /* may be empty */
    const char *message; /* the offset, the cause and the remedy as one printable line */
};

/* Gets the same faults as the logger, in parts. */
typedef void corefs_fault_handler(void *argument, const struct corefs_fault *fault);
void corefs_options_set_fault_handler(struct corefs_options *options, corefs_fault_handler *handle,
                                      void *argument);

#ifdef __cplusplus
}
#endif

#endif
