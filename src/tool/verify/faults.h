/*
 * The faults that `verify` finds. The tree shows most of them in a file and logs them as well; some
 * it only logs. Each is kept once.
 */
#ifndef TOOL_VERIFY_FAULTS_H
#define TOOL_VERIFY_FAULTS_H

#include <pthread.h>

#include "base/string_set.h"
#include "corefs/options.h"

struct fault {
    const char *path, *text;
    bool is_logged;
};

/* Starts zeroed, except for the lock. */
struct faults {
    pthread_mutex_t lock;
    struct string_set shown; /* the texts of those that files show */
    struct arena strings;
    struct fault *all;
    size_t count, capacity;
};

/* From any thread. */
void faults_add(struct faults *faults, struct bytes path, const char *text, bool is_logged);

/* Drops the logged faults that a file shows too, and sorts the rest. */
void faults_finish(struct faults *faults);
void faults_free(struct faults *faults);

#endif
