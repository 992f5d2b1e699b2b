/* A thread that works in the background. It starts when first needed, which may be never. */
#ifndef MOUNT_AHEAD_THREAD_H
#define MOUNT_AHEAD_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct helper {
    pthread_mutex_t lock; /* guards all here, and what the thread shares with its owner */
    pthread_cond_t changed;
    bool is_stopping; /* `run` must return once it is */

    void *(*run)(void *argument);
    void *argument;
    pthread_t thread;
    bool has_thread;
};

void helper_init(struct helper *helper, void *(*run)(void *argument), void *argument);

/* Needs the lock. If the thread cannot be started, the next call tries again. */
void helper_wake(struct helper *helper);

/* Returns once the thread has ended. */
void helper_stop(struct helper *helper);

#endif
