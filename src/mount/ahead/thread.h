/* A thread that works in the background. It starts when first needed, which may be never. */
#ifndef MOUNT_AHEAD_THREAD_H
#define MOUNT_AHEAD_THREAD_H

#include <pthread.h>
#include <stdbool.h>

struct lazy_thread {
    pthread_mutex_t lock; /* guards all here, and what the thread shares with its owner */
    pthread_cond_t changed;
    bool is_stopping; /* `run` must return once it is */

    void *(*run)(void *argument);
    void *argument;
    pthread_t id;
    bool has_thread;
};

void lazy_thread_init(struct lazy_thread *thread, void *(*run)(void *argument), void *argument);

/* Needs the lock. If the thread cannot be started, the next call tries again. */
void lazy_thread_wake(struct lazy_thread *thread);

/* Returns once the thread has ended. */
void lazy_thread_stop(struct lazy_thread *thread);

#endif
