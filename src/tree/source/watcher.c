#include "tree/source/watcher.h"

#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "tree/log.h"
#include "tree/source/inotify.h"
#include "tree/state.h"

enum {
    SETTLE_MS = 50, /* lets a burst of events become one scan */
    POLL_MS = 1000,
    POLL_REST = 4, /* wait at least this many times as long as the last poll took */
};

struct watcher {
    pthread_mutex_t lock; /* guards all this, and the watcher's fields in each folder */
    bool is_running;
    pthread_t thread;
    int wake_descriptor;
    struct watches watches;
    struct list dirty, polled, changes;
    struct node_range *retired;
};

struct watcher *watcher_new(void)
{
    struct watcher *watcher = memory_zeroed(1, sizeof *watcher);
    if (!watcher)
        return NULL;
    pthread_mutex_init(&watcher->lock, NULL);
    watcher->wake_descriptor = -1;
    watches_init(&watcher->watches);
    list_init(&watcher->dirty);
    list_init(&watcher->polled);
    list_init(&watcher->changes);
    return watcher;
}

void watcher_free(struct watcher *watcher)
{
    if (!watcher)
        return;
    watches_close(&watcher->watches);
    if (watcher->wake_descriptor >= 0)
        close(watcher->wake_descriptor);
    free(watcher);
}

static void wake(struct watcher *watcher)
{
    eventfd_write(watcher->wake_descriptor, 1);
}

/* Needs the lock. */
static void mark_dirty(void *argument, struct folder *folder)
{
    struct watcher *watcher = argument;
    folder->is_dirty = true;
    if (watcher->is_running && !folder->source->range.is_retired &&
        list_is_empty(&folder->dirty_link)) {
        if (list_is_empty(&watcher->dirty))
            wake(watcher);
        list_append(&watcher->dirty, &folder->dirty_link);
    }
}

void watcher_mark_dirty(struct watcher *watcher, struct folder *folder)
{
    pthread_mutex_lock(&watcher->lock);
    mark_dirty(watcher, folder);
    pthread_mutex_unlock(&watcher->lock);
}

bool watcher_begin_scan(struct corefs *tree, struct folder *folder, int descriptor,
                        struct string_set *written)
{
    struct watcher *watcher = tree->watcher;
    struct error fault = {0};
    pthread_mutex_lock(&watcher->lock);
    bool is_watched =
        watcher->is_running && watches_add(&watcher->watches, folder, descriptor, &fault);
    if (is_watched)
        watches_read(&watcher->watches, mark_dirty, watcher);
    *written = folder->written;
    folder->written = (struct string_set){0};
    folder->is_dirty = false;
    list_remove(&folder->dirty_link);
    pthread_mutex_unlock(&watcher->lock);
    if (fault.code != 0)
        tree_log(tree, 0, tree->root->target, &fault);
    return is_watched;
}

void watcher_set_polled(struct watcher *watcher, struct folder *folder, bool is_polled)
{
    pthread_mutex_lock(&watcher->lock);
    if (!is_polled)
        list_remove(&folder->poll_link);
    else if (list_is_empty(&folder->poll_link))
        list_append(&watcher->polled, &folder->poll_link);
    pthread_mutex_unlock(&watcher->lock);
}

void watcher_forget(struct watcher *watcher, struct folder *folder)
{
    pthread_mutex_lock(&watcher->lock);
    watches_remove(&watcher->watches, folder);
    string_set_free(&folder->written);
    list_remove(&folder->dirty_link);
    list_remove(&folder->poll_link);
    pthread_mutex_unlock(&watcher->lock);
}

void watcher_announce_changes(struct watcher *watcher, struct snapshot_diff *changes)
{
    pthread_mutex_lock(&watcher->lock);
    bool is_queued = watcher->is_running;
    if (is_queued) {
        list_append(&watcher->changes, &changes->link);
        wake(watcher);
    }
    pthread_mutex_unlock(&watcher->lock);
    if (!is_queued)
        snapshot_diff_free(changes);
}

void watcher_announce_retired(struct watcher *watcher, struct node_range *retired)
{
    for (struct node_range *range = retired, *next; range; range = next) {
        next = range->next;
        pthread_mutex_lock(&watcher->lock);
        bool is_queued = watcher->is_running;
        if (is_queued) {
            if (!watcher->retired)
                wake(watcher);
            range->next = watcher->retired;
            watcher->retired = range;
        }
        pthread_mutex_unlock(&watcher->lock);
        if (!is_queued)
            node_range_release(range);
    }
}

/* Invalidates cached pages, so that reads of the range's open files fail. */
static void announce_range(const struct node_range *range, const struct corefs_server *server)
{
    for (unsigned slot = 0; server->node_changed && slot < SLOT_COUNT; slot++) {
        row_id rows = range->slots_read >> slot & 1 ? MAX(range->row_count, 1) : 0;
        for (row_id row = 0; row < rows; row++)
            server->node_changed(server->argument, node_id_make(range->id, row, slot));
    }
}

/* Names go first, so that the new state shows at once. False if the queues are empty. */
static bool announce_next(struct corefs *tree)
{
    struct watcher *watcher = tree->watcher;
    struct snapshot_diff *changes = NULL;
    struct node_range *range = NULL;
    pthread_mutex_lock(&watcher->lock);
    if (!list_is_empty(&watcher->changes)) {
        changes = CONTAINER_OF(watcher->changes.next, struct snapshot_diff, link);
        list_remove(&changes->link);
    } else if ((range = watcher->retired)) {
        watcher->retired = range->next;
    }
    bool is_running = watcher->is_running;
    pthread_mutex_unlock(&watcher->lock);
    if (changes && is_running)
        snapshot_diff_announce(changes, &tree->server);
    if (range && is_running)
        announce_range(range, &tree->server);
    bool found = changes || range;
    snapshot_diff_free(changes);
    node_range_release(range);
    return found;
}

/* Scans the folders that are dirty now; one that gets dirty again meanwhile waits its turn. */
static void scan_dirty(struct corefs *tree)
{
    struct watcher *watcher = tree->watcher;
    struct list end;
    pthread_mutex_lock(&watcher->lock);
    list_append(&watcher->dirty, &end);
    while (watcher->is_running && watcher->dirty.next != &end) {
        struct folder *folder = CONTAINER_OF(watcher->dirty.next, struct folder, dirty_link);
        struct source *source = folder->source;
        list_remove(&folder->dirty_link);
        node_range_retain(&source->range);
        pthread_mutex_unlock(&watcher->lock);
        struct error error = {0};
        snapshot_release(folder_snapshot(tree, source, &error));
        node_range_release(&source->range);
        pthread_mutex_lock(&watcher->lock);
    }
    list_remove(&end);
    if (!list_is_empty(&watcher->dirty))
        wake(watcher);
    pthread_mutex_unlock(&watcher->lock);
}

/* False once the watcher has been stopped. */
static bool collect_dirty(struct watcher *watcher, bool poll_is_due)
{
    eventfd_t count;
    pthread_mutex_lock(&watcher->lock);
    watches_read(&watcher->watches, mark_dirty, watcher);
    for (struct list *link = watcher->polled.next; poll_is_due && link != &watcher->polled;
         link = link->next)
        mark_dirty(watcher, CONTAINER_OF(link, struct folder, poll_link));
    eventfd_read(watcher->wake_descriptor, &count);
    bool is_running = watcher->is_running;
    pthread_mutex_unlock(&watcher->lock);
    return is_running;
}

static void *follow_source(void *argument)
{
    struct corefs *tree = argument;
    struct watcher *watcher = tree->watcher;
    struct pollfd events[] = {
        {.fd = watcher->wake_descriptor, .events = POLLIN},
        {.fd = watcher->watches.descriptor, .events = POLLIN},
    };
    int64_t next_poll = clock_ms() + POLL_MS;
    for (;;) {
        int64_t wait = next_poll - clock_ms();
        if (poll(events, COUNT_OF(events), (int)MAX(wait, 0)) > 0 && events[1].revents != 0)
            poll(events, 1, SETTLE_MS);
        int64_t start = clock_ms();
        if (!collect_dirty(watcher, start >= next_poll))
            return NULL;
        scan_dirty(tree);
        int64_t end = clock_ms();
        if (start >= next_poll)
            next_poll = end + MAX(POLL_MS, POLL_REST * (end - start));
        while (announce_next(tree))
            continue;
    }
}

int corefs_serve(struct corefs *tree, const struct corefs_server *server)
{
    struct watcher *watcher = tree->watcher;
    if (watcher->wake_descriptor >= 0)
        return -EINVAL;
    tree->server = *server;
    watcher->wake_descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (watcher->wake_descriptor < 0)
        return -errno;
    watches_open(&watcher->watches);
    watcher->is_running = true;
    int failure = pthread_create(&watcher->thread, NULL, follow_source, tree);
    if (failure != 0)
        watcher->is_running = false;
    else if (tree->options.shared)
        watcher_mark_dirty(watcher, tree->root->folder); /* its mode matters before any lookup */
    return -failure;
}

void corefs_stop_serving(struct corefs *tree)
{
    struct watcher *watcher = tree->watcher;
    if (!watcher)
        return;
    pthread_mutex_lock(&watcher->lock);
    bool was_running = watcher->is_running;
    watcher->is_running = false;
    pthread_mutex_unlock(&watcher->lock);
    if (!was_running)
        return;
    wake(watcher);
    pthread_join(watcher->thread, NULL);
    while (announce_next(tree))
        continue;
}
