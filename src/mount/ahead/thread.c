#include "mount/ahead/thread.h"

void lazy_thread_init(struct lazy_thread *thread, void *(*run)(void *argument), void *argument)
{
    *thread = (struct lazy_thread){
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
        .changed = PTHREAD_COND_INITIALIZER,
        .run = run,
        .argument = argument,
    };
}

void lazy_thread_wake(struct lazy_thread *thread)
{
    if (!thread->has_thread && !thread->is_stopping)
        thread->has_thread = pthread_create(&thread->id, NULL, thread->run, thread->argument) == 0;
    pthread_cond_broadcast(&thread->changed);
}

void lazy_thread_stop(struct lazy_thread *thread)
{
    pthread_mutex_lock(&thread->lock);
    thread->is_stopping = true;
    pthread_cond_broadcast(&thread->changed);
    pthread_mutex_unlock(&thread->lock);
    if (thread->has_thread)
        pthread_join(thread->id, NULL);
}
