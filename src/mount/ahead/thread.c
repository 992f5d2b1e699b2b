#include "mount/ahead/thread.h"

void helper_init(struct helper *helper, void *(*run)(void *argument), void *argument)
{
    *helper = (struct helper){
        .lock = PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP,
        .changed = PTHREAD_COND_INITIALIZER,
        .run = run,
        .argument = argument,
    };
}

void helper_wake(struct helper *helper)
{
    if (!helper->has_thread && !helper->is_stopping)
        helper->has_thread =
            pthread_create(&helper->thread, NULL, helper->run, helper->argument) == 0;
    pthread_cond_broadcast(&helper->changed);
}

void helper_stop(struct helper *helper)
{
    pthread_mutex_lock(&helper->lock);
    helper->is_stopping = true;
    pthread_cond_broadcast(&helper->changed);
    pthread_mutex_unlock(&helper->lock);
    if (helper->has_thread)
        pthread_join(helper->thread, NULL);
}
