#include "tool/work_queue.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "tool/output.h"

#define MAX_HELD (8 * MIB)
#define ITEM_COST (8 * KIB) /* so that finished items cannot make the list long */

void work_queue_init(struct work_queue *queue, void (*write)(struct buffer *out))
{
    *queue = (struct work_queue){
        .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER, .write = write};
    list_init(&queue->items);
}

static struct work_item *item_of(struct list *link)
{
    return CONTAINER_OF(link, struct work_item, link);
}

static bool is_first(const struct work_queue *queue, const struct work_item *item)
{
    return queue->items.next == &item->link;
}

bool work_queue_insert(struct work_queue *queue, struct work_item *item, const struct span *spans,
                       size_t count)
{
    pthread_mutex_lock(&queue->lock);
    struct list *next = item ? item->link.next : queue->items.next;
    size_t added = 0;
    for (; added < count; added++) {
        struct bytes path = spans[added].path;
        struct work_item *new = memory_new(sizeof *new + path.size);
        if (!new)
            break;
        *new = (struct work_item){.span = spans[added], .out = buffer_empty(SIZE_MAX)};
        new->span.path.data = memcpy(new + 1, path.data, path.size);
        list_append(next, &new->link);
    }
    queue->waiting_count += added;
    queue->has_idle_thread = false;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
    return added == count;
}

struct work_item *work_queue_take(struct work_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (queue->waiting_count == 0 && !list_is_empty(&queue->items)) {
        queue->has_idle_thread = true;
        pthread_cond_wait(&queue->changed, &queue->lock);
    }
    struct work_item *item = NULL;
    for (struct list *link = queue->items.next; !item && link != &queue->items; link = link->next)
        item = item_of(link)->state == ITEM_WAITING ? item_of(link) : NULL;
    if (item) {
        item->state = ITEM_RUNNING;
        queue->waiting_count--;
    }
    pthread_mutex_unlock(&queue->lock);
    return item;
}

static void set_held(struct work_queue *queue, struct work_item *item, size_t size)
{
    queue->held += size - item->held;
    item->held = size;
}

/* With the lock held. Returns whether the item is the first. */
static bool wait_for_room(struct work_queue *queue, struct work_item *item)
{
    set_held(queue, item, item->out.size > 0 ? item->out.size + ITEM_COST : 0);
    while (!is_first(queue, item) && item->held > 0 && queue->held > MAX_HELD)
        pthread_cond_wait(&queue->changed, &queue->lock);
    return is_first(queue, item);
}

/* With the lock held, which it gives up for the write. */
static void write_out(struct work_queue *queue, struct work_item *item)
{
    set_held(queue, item, 0);
    if (item->out.size == 0)
        return;
    pthread_mutex_unlock(&queue->lock);
    queue->write(&item->out);
    if (!output_flush())
        queue->is_stopped = true;
    pthread_mutex_lock(&queue->lock);
}

void work_queue_flush(struct work_queue *queue, struct work_item *item)
{
    pthread_mutex_lock(&queue->lock);
    if (wait_for_room(queue, item))
        write_out(queue, item);
    pthread_mutex_unlock(&queue->lock);
}

static void remove_item(struct work_item *item)
{
    list_remove(&item->link);
    buffer_free(&item->out);
    free(item);
}

void work_queue_finish(struct work_queue *queue, struct work_item *item)
{
    need_memory(!item->out.failed);
    pthread_mutex_lock(&queue->lock);
    if (wait_for_room(queue, item)) {
        do {
            write_out(queue, item);
            struct list *next = item->link.next;
            remove_item(item);
            item = next != &queue->items ? item_of(next) : NULL;
        } while (item && item->state == ITEM_DONE);
        pthread_cond_broadcast(&queue->changed);
    } else if (item->out.size > 0) {
        item->state = ITEM_DONE;
    } else {
        remove_item(item);
    }
    pthread_mutex_unlock(&queue->lock);
}
