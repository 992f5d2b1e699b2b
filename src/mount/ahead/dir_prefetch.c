#include "mount/ahead/dir_prefetch.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/memory.h"
#include "mount/ahead/linger.h"
#include "mount/ahead/thread.h"

enum {
    MAX_DEPTH = 32,
    FOLDERS_BEFORE_START = 4,
    MAX_LEAD = 2048, /* in entries */
    PREDICTED_SLOTS = 2 * MAX_LEAD,
    IDLE_MS = 100,
    LINGER_US = 1000,
};

/* The folders from where a caller began down to where it is. */
struct folder_stack {
    corefs_node folders[MAX_DEPTH];
    size_t depth;
};

struct dir_prefetch {
    struct ahead *ahead;
    atomic_uint generation; /* incremented when the caller enters a folder that was not predicted */
    atomic_size_t lead_limit; /* how many entries this pass may visit */
    atomic_size_t max_depth;  /* the greatest depth of the caller's stack */
    atomic_bool wants_sizes, is_running;
    _Atomic(corefs_node) predicted[PREDICTED_SLOTS]; /* a ring of the folders visited */
    size_t predicted_count;                          /* the thread's own */

    struct lazy_thread thread; /* its lock guards all below */
    pid_t caller;
    int64_t last_seen_ms;
    size_t folders_listed, entries_served;
    size_t expected_slot; /* in `predicted`, of the caller's next folder */
    struct folder_stack stack;
};

struct pass {
    struct dir_prefetch *self;
    unsigned generation;
    size_t passed;            /* entries */
    size_t depth;             /* of the folder whose subfolders are being entered */
    corefs_node resume_after; /* subfolders up to this one are behind the caller */
    bool is_over;
};

static bool can_advance(void *argument)
{
    const struct pass *pass = argument;
    return pass->passed < pass->self->lead_limit || pass->generation != pass->self->generation;
}

/* Ends the pass if the caller goes elsewhere or is idle, since a pass pins directories. */
static bool may_pass(struct pass *pass)
{
    struct dir_prefetch *self = pass->self;
    if (!can_advance(pass))
        linger(self->ahead, LINGER_US, can_advance, pass);
    if (!can_advance(pass)) {
        struct timespec deadline = clock_after_ms(IDLE_MS);
        pthread_mutex_lock(&self->thread.lock);
        while (!can_advance(pass) && !pass->is_over)
            pass->is_over = pthread_cond_clockwait(&self->thread.changed, &self->thread.lock,
                                                   CLOCK_MONOTONIC, &deadline);
        pthread_mutex_unlock(&self->thread.lock);
    }
    pass->passed++;
    pass->is_over |= pass->generation != self->generation;
    return !pass->is_over;
}

static bool pass_entry(void *argument, const struct corefs_entry *entry)
{
    struct pass *pass = argument;
    if (!may_pass(pass))
        return false;
    if (entry->type == COREFS_FILE && pass->self->wants_sizes)
        corefs_entry_stat(entry, &(struct corefs_stat){0});
    return true;
}

static void explore(struct pass *pass, corefs_node folder);

static bool enter_entry(void *argument, const struct corefs_entry *entry)
{
    struct pass *pass = argument;
    if (pass->resume_after == entry->node)
        pass->resume_after = 0;
    else if (!pass->resume_after && entry->type == COREFS_FOLDER)
        explore(pass, entry->node);
    return !pass->is_over;
}

static void enter_subfolders(struct pass *pass, corefs_node folder)
{
    if (++pass->depth < pass->self->max_depth && !pass->is_over)
        corefs_list(pass->self->ahead->tree, folder, 0, enter_entry, pass);
    pass->depth--;
}

/* Callers list all of a folder before they enter any of its own. */
static void explore(struct pass *pass, corefs_node folder)
{
    struct dir_prefetch *self = pass->self;
    self->predicted[self->predicted_count++ % PREDICTED_SLOTS] = folder;
    self->ahead->prefetched_folders++;
    if (may_pass(pass))
        corefs_list(self->ahead->tree, folder, 0, pass_entry, pass);
    enter_subfolders(pass, folder);
}

static void go_on_from(struct pass *pass, const struct folder_stack *stack)
{
    pass->depth = stack->depth - 1;
    explore(pass, stack->folders[pass->depth]);
    for (size_t level = stack->depth - 1; level > 0; level--) {
        pass->depth = level - 1;
        pass->resume_after = stack->folders[level];
        enter_subfolders(pass, stack->folders[level - 1]);
    }
}

static void *run(void *argument)
{
    struct dir_prefetch *self = argument;
    struct pass pass = {0};
    pthread_mutex_lock(&self->thread.lock);
    while (!self->thread.is_stopping) {
        if (pass.generation == self->generation) {
            pthread_cond_wait(&self->thread.changed, &self->thread.lock);
            continue;
        }
        pass = (struct pass){.self = self, .generation = self->generation};
        struct folder_stack stack = self->stack;
        pthread_mutex_unlock(&self->thread.lock);
        self->is_running = true;
        if (stack.depth > 0)
            go_on_from(&pass, &stack);
        self->is_running = false;
        pthread_mutex_lock(&self->thread.lock);
    }
    pthread_mutex_unlock(&self->thread.lock);
    return NULL;
}

static void push_folder(struct folder_stack *stack, const struct listing_note *note)
{
    if (note->folder == COREFS_ROOT) /* it is its own parent */
        stack->depth = 0;
    while (stack->depth == MAX_DEPTH ||
           (stack->depth > 0 && stack->folders[stack->depth - 1] != note->parent))
        stack->depth--;
    stack->folders[stack->depth++] = note->folder;
}

/* Needs the lock. */
static bool was_predicted(struct dir_prefetch *self, corefs_node folder)
{
    for (size_t i = 0; i < PREDICTED_SLOTS; i++) {
        size_t slot = (self->expected_slot + i) % PREDICTED_SLOTS;
        if (self->predicted[slot] == folder) {
            self->expected_slot = slot + 1;
            return true;
        }
    }
    return false;
}

/* Needs the lock. */
static void follow(struct dir_prefetch *self, const struct listing_note *note)
{
    if (note->parent)
        push_folder(&self->stack, note);
    self->max_depth = MAX(self->max_depth, self->stack.depth);
    self->wants_sizes = note->wants_sizes;
    self->folders_listed += note->parent != 0;
    if (self->folders_listed < FOLDERS_BEFORE_START)
        return;
    if (note->parent && !was_predicted(self, note->folder)) {
        self->entries_served = 0;
        self->generation++;
    }
    self->entries_served += note->entry_count + (note->parent != 0);
    self->lead_limit = self->entries_served + MIN(self->entries_served, MAX_LEAD);
    lazy_thread_wake(&self->thread);
}

void dir_prefetch_note_listing(struct dir_prefetch *self, const struct listing_note *note)
{
    int64_t now = clock_ms();
    pthread_mutex_lock(&self->thread.lock);
    if (note->caller != self->caller && note->parent && now - self->last_seen_ms > IDLE_MS) {
        self->caller = note->caller;
        self->folders_listed = self->stack.depth = 0;
        self->max_depth = 0;
        self->lead_limit = 0;
    }
    if (note->caller == self->caller) {
        self->last_seen_ms = now;
        follow(self, note);
    }
    pthread_mutex_unlock(&self->thread.lock);
}

bool dir_prefetch_is_running(const struct dir_prefetch *self)
{
    return self->is_running;
}

struct dir_prefetch *dir_prefetch_new(struct ahead *ahead)
{
    struct dir_prefetch *self = memory_zeroed(1, sizeof *self);
    if (!self)
        return NULL;
    self->ahead = ahead;
    self->caller = -1;
    lazy_thread_init(&self->thread, run, self);
    return self;
}

void dir_prefetch_free(struct dir_prefetch *self)
{
    if (!self)
        return;
    pthread_mutex_lock(&self->thread.lock);
    self->stack.depth = 0; /* a new generation with an empty stack ends the pass */
    self->generation++;
    pthread_mutex_unlock(&self->thread.lock);
    lazy_thread_stop(&self->thread);
    free(self);
}
