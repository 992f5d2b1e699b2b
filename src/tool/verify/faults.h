/*
 * The faults that `verify` finds. The tree shows most of them in a file and logs them as well; some
 * it only logs. Each is kept once.
 */
#ifndef TOOL_VERIFY_FAULTS_H
#define TOOL_VERIFY_FAULTS_H

#include <pthread.h>

#include "base/string_set.h"

struct fault {
    const char *path, *text;
};

/* Starts zeroed, but for the lock. */
struct faults {
    pthread_mutex_t lock;
    struct string_set logged; /* whole lines */
    struct string_set texts;  /* of those that were found in files */
    struct arena strings;
    struct fault *all;
    size_t count, capacity;
};

/* These may be called from any thread. */
void faults_add(struct faults *faults, struct bytes path, struct bytes text);
/* A corefs_logger. */
void faults_log(void *faults, const char *line);
/* Differs after the calling thread has logged a fault. */
size_t faults_logged_by_thread(void);

/* Adds those that were only logged to `all`, and sorts it. */
void faults_finish(struct faults *faults);
void faults_free(struct faults *faults);

#endif
