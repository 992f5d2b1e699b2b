/* The command line of corefs. */
#ifndef MOUNT_ARGUMENTS_H
#define MOUNT_ARGUMENTS_H

#include "base/buffer.h"
#include "corefs/options.h"
#include "mount/log.h"

struct arguments {
    char *command; /* the memory of all the words, which ps shows */
    size_t command_size;
    const char *source, *mount_point;
    const char *filesystem_name; /* fsname=, or NULL */
    struct corefs_options *tree_options;
    struct buffer kernel_options; /* each with a comma before it */
    bool unmounts;                /* then there is no source */
    bool foreground, debug, allows_nonempty, allows_root, auto_unmount, noexec, nosymfollow;
    unsigned disabled; /* enum mechanism bits */
};

/* False if the program has nothing more to do but exit with `status`. Free them either way. */
bool arguments_parse(int count, char **words, struct arguments *arguments, enum mount_exit *status);
void arguments_free(struct arguments *arguments);

#endif
