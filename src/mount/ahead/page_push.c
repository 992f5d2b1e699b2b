#include "mount/ahead/page_push.h"

#include "base/hash.h"
#include "base/list.h"
#include "base/memory.h"
#include "mount/ahead/caller_profile.h"
#include "mount/ahead/thread.h"

enum {
    SLOT_COUNT = 1024,
    LARGEST_PUSH = 128 * 1024, /* beyond that, the kernel's own read-ahead does as well */
    LEAST_COST = 4096,         /* a file takes a page, however small it is */
    FILES_PER_TURN = 128,
    SMALL_FOLDER = 2048, /* a position; up to it, the reader would outrun the thread's waking */
    MOST_PUSHING_WORKERS = 2,
};

/* A folder that was listed lately. */
struct run {
    struct list link; /* in `queue` while it waits for the thread */
    corefs_node folder;
    pid_t caller;
    uint64_t pushed, listed; /* positions */
    bool is_busy;
};

struct pusher {
    struct mount *mount;
    struct helper helper; /* its lock guards all below, and is never held during a push */
    int pushing_workers;
    struct list queue;
    struct run runs[SLOT_COUNT];
};

struct turn {
    struct mount *mount;
    struct appetite appetite;
    uint64_t pushed, listed;
    int64_t cost;
    int files_left;
    corefs_node file;
};

/* Needs the lock. */
static bool is_enabled(const struct pusher *pusher)
{
    return pusher->mount->works_ahead && !pusher->helper.is_stopping;
}

static void store(void *argument, const struct iovec *pieces, int count)
{
    struct turn *turn = argument;
    /* Only whole pages become valid, so pieces that split one must go in one call. */
    struct fuse_bufvec single = {0};
    struct fuse_bufvec *vector =
        count <= 1 ? &single
                   : memory_zeroed(1, sizeof *vector + (size_t)count * sizeof *vector->buf);
    if (!vector)
        return;
    vector->count = (size_t)count;
    for (int i = 0; i < count; i++)
        vector->buf[i] = (struct fuse_buf){.mem = pieces[i].iov_base, .size = pieces[i].iov_len};
    if (count > 0 &&
        fuse_lowlevel_notify_store(turn->mount->session, turn->file, 0, vector, 0) == 0)
        mount_count(turn->mount, COUNT_PUSHES);
    turn->cost += (int64_t)MAX(fuse_buf_size(vector), LEAST_COST);
    if (vector != &single)
        free(vector);
}

static bool push_entry(void *argument, const struct corefs_entry *entry)
{
    struct turn *turn = argument;
    if (entry->next > turn->listed) {
        turn->pushed = turn->listed;
        return false;
    }
    turn->file = entry->node;
    if (entry->type == COREFS_FILE && turn->appetite.views >> entry->view & 1)
        corefs_entry_lend(entry, 0, LARGEST_PUSH, store, turn);
    turn->pushed = entry->next;
    return turn->pushed < turn->listed && --turn->files_left > 0 &&
           turn->cost < turn->appetite.push_budget;
}

/* Needs the lock, and lets go of it meanwhile. Returns whether another turn would get further. */
static bool take_turn(struct pusher *pusher, struct run *run)
{
    struct mount *mount = pusher->mount;
    struct run taken = *run;
    run->is_busy = true;
    pthread_mutex_unlock(&pusher->helper.lock);
    struct turn turn = {
        .mount = mount,
        .appetite = callers_appetite(mount->callers, taken.caller),
        .pushed = taken.pushed,
        .listed = taken.listed,
        .files_left = FILES_PER_TURN,
    };
    if (turn.appetite.push_budget > 0)
        corefs_list(mount->tree, taken.folder, taken.pushed, push_entry, &turn);
    callers_note_pushed(mount->callers, taken.caller, turn.cost);
    pthread_mutex_lock(&pusher->helper.lock);
    run->is_busy = false;
    if (run->folder == taken.folder)
        run->pushed = turn.pushed;
    return turn.pushed != taken.pushed && run->pushed < run->listed;
}

static void *push_queued(void *argument)
{
    struct pusher *pusher = argument;
    pthread_mutex_lock(&pusher->helper.lock);
    while (is_enabled(pusher)) {
        if (list_is_empty(&pusher->queue)) {
            pthread_cond_wait(&pusher->helper.changed, &pusher->helper.lock);
            continue;
        }
        struct run *run = CONTAINER_OF(pusher->queue.next, struct run, link);
        list_remove(&run->link);
        if (!run->is_busy && take_turn(pusher, run) && list_is_empty(&run->link))
            list_append(&pusher->queue, &run->link);
    }
    pthread_mutex_unlock(&pusher->helper.lock);
    return NULL;
}

/* Needs the lock. */
static void enqueue(struct pusher *pusher, struct run *run)
{
    if (list_is_empty(&run->link))
        list_append(&pusher->queue, &run->link);
    helper_wake(&pusher->helper);
}

static struct run *run_for(struct pusher *pusher, corefs_node folder)
{
    return &pusher->runs[hash_pair(folder, 0) % SLOT_COUNT];
}

void pusher_note_listed(struct pusher *pusher, pid_t caller, corefs_node folder, uint64_t position)
{
    bool is_hungry = callers_appetite(pusher->mount->callers, caller).push_budget > 0;
    pthread_mutex_lock(&pusher->helper.lock);
    struct run *run = run_for(pusher, folder);
    if (run->folder != folder || position < run->listed)
        run->pushed = 0;
    run->folder = folder;
    run->caller = caller;
    run->listed = position;
    if (is_enabled(pusher) && is_hungry) {
        /* Only a few workers at a time, so that others are left for the reads they may wait on. */
        if (position > SMALL_FOLDER || run->is_busy ||
            pusher->pushing_workers == MOST_PUSHING_WORKERS) {
            enqueue(pusher, run);
        } else {
            pusher->pushing_workers++;
            take_turn(pusher, run);
            pusher->pushing_workers--;
            if (!is_enabled(pusher))
                pthread_cond_broadcast(&pusher->helper.changed);
        }
    }
    pthread_mutex_unlock(&pusher->helper.lock);
}

void pusher_note_read(struct pusher *pusher, pid_t caller, corefs_node file)
{
    struct mount *mount = pusher->mount;
    struct corefs_stat stat;
    corefs_node folder;
    if (corefs_stat(mount->tree, file, &stat) != 0 || stat.flags & COREFS_VOLATILE ||
        corefs_parent(mount->tree, file, &folder) != 0)
        return;
    callers_note_read(mount->callers, caller, stat.view);
    pthread_mutex_lock(&pusher->helper.lock);
    struct run *run = run_for(pusher, folder);
    if (is_enabled(pusher) && run->folder == folder && run->pushed < run->listed) {
        run->caller = caller;
        enqueue(pusher, run);
    }
    pthread_mutex_unlock(&pusher->helper.lock);
}

struct pusher *pusher_new(struct mount *mount)
{
    struct pusher *pusher = memory_zeroed(1, sizeof *pusher);
    if (!pusher)
        return NULL;
    pusher->mount = mount;
    helper_init(&pusher->helper, push_queued, pusher);
    list_init(&pusher->queue);
    for (size_t i = 0; i < SLOT_COUNT; i++)
        list_init(&pusher->runs[i].link);
    return pusher;
}

void pusher_stop(struct pusher *pusher)
{
    helper_stop(&pusher->helper);
    pthread_mutex_lock(&pusher->helper.lock);
    while (pusher->pushing_workers > 0)
        pthread_cond_wait(&pusher->helper.changed, &pusher->helper.lock);
    pthread_mutex_unlock(&pusher->helper.lock);
}

void pusher_free(struct pusher *pusher)
{
    free(pusher);
}
