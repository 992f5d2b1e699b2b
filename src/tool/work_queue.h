/*
 * The parts of a walk, in the order of their output. A thread takes the first part that waits. The
 * output of the first part of all goes straight out, and that of the others is held until then.
 */
#ifndef TOOL_WORK_QUEUE_H
#define TOOL_WORK_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>

#include "base/buffer.h"
#include "base/list.h"
#include "corefs/corefs.h"

/* Some rows of one folder, and all that is below them. */
struct span {
    corefs_node folder;
    uint64_t position, end; /* an `end` of 0 means the end of the folder */
    size_t container_length;
    bool is_guessed;
    struct bytes path;
};

struct work_item {
    struct list link;
    struct span span; /* its path is stored after the struct */
    enum {
        ITEM_WAITING,
        ITEM_RUNNING,
        ITEM_DONE
    } state;
    struct buffer out;
    size_t held; /* its share of the queue's `held` */
};

struct work_queue {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct list items;
    void (*write)(struct buffer *out);
    size_t held; /* bytes of output that wait for their turn */
    atomic_size_t waiting_count;
    atomic_bool has_idle_thread, is_stopped;
};

void work_queue_init(struct work_queue *queue, void (*write)(struct buffer *out));

/* Adds spans in their order, right after `item`, or first if that is NULL. False if memory is
 * short. */
bool work_queue_insert(struct work_queue *queue, struct work_item *item, const struct span *spans,
                       size_t count);

/* NULL once all the work is done. */
struct work_item *work_queue_take(struct work_queue *queue);

/* Writes the item's output if its turn has come. Else waits for that, if too much is held. */
void work_queue_flush(struct work_queue *queue, struct work_item *item);

/* Hands the item back, to be written and freed. */
void work_queue_finish(struct work_queue *queue, struct work_item *item);

#endif
