#include "tool/walk.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "tool/output.h"
#include "tool/tree_files.h"

enum {
    MOST_THREADS = 16,
    MOST_KEPT = 256, /* entries that a thread keeps when it shares a folder */
};

struct leg {
    struct leg *next;
    corefs_node folder;
    uint64_t position, end; /* an end of 0 is the folder's */
    size_t container_length;
    const char *path; /* stored after the leg */
};

struct walk {
    struct corefs *tree;
    const struct walker *walker;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct leg *waiting; /* the newest first, which finishes a container while it is cached */
    unsigned busy_count;
    atomic_bool has_idler, is_stopped;
};

struct runner {
    struct walk *walk;
    struct leg *leg;
    struct step step;
    struct buffer path;
};

static void fail(const struct walk *walk, const char *path, int result)
{
    if (walk->walker->fail)
        walk->walker->fail(walk->walker->argument, path, result);
    else
        succeeded(result, path);
}

static void add_leg(struct walk *walk, struct leg start)
{
    size_t size = strlen(start.path) + 1;
    struct leg *leg = memory_new(sizeof *leg + size);
    if (!leg) {
        fail(walk, start.path, -ENOMEM);
        return;
    }
    *leg = start;
    leg->path = memcpy(leg + 1, start.path, size);
    pthread_mutex_lock(&walk->lock);
    leg->next = walk->waiting;
    walk->waiting = leg;
    walk->has_idler = false;
    pthread_cond_broadcast(&walk->changed);
    pthread_mutex_unlock(&walk->lock);
}

/* NULL once all the work is done. */
static struct leg *take_leg(struct walk *walk)
{
    pthread_mutex_lock(&walk->lock);
    while (!walk->waiting && walk->busy_count > 0) {
        walk->has_idler = true;
        pthread_cond_wait(&walk->changed, &walk->lock);
    }
    struct leg *leg = walk->waiting;
    if (leg) {
        walk->waiting = leg->next;
        walk->busy_count++;
    }
    pthread_mutex_unlock(&walk->lock);
    return leg;
}

static void finish_leg(struct walk *walk, struct leg *leg)
{
    free(leg);
    pthread_mutex_lock(&walk->lock);
    if (--walk->busy_count == 0)
        pthread_cond_broadcast(&walk->changed);
    pthread_mutex_unlock(&walk->lock);
}

bool step_is_container(const struct step *step)
{
    return step->entry->type == COREFS_FOLDER && (step->origin.format || step->origin.suffix);
}

bool step_is_own_file(const struct step *step, const char *name)
{
    return step->origin.suffix && !(step->origin.flags & COREFS_STORED) &&
           strcmp(step->entry->name, name) == 0;
}

static void take_step(struct walk *walk, const struct step *step)
{
    enum walk_verdict verdict = walk->walker->visit(walk->walker->argument, step);
    if (verdict == WALK_STOP)
        walk->is_stopped = true;
    if (verdict != WALK_ON || step->entry->type != COREFS_FOLDER)
        return;
    size_t length = step_is_container(step) ? strlen(step->path) : step->container_length;
    add_leg(walk, (struct leg){
                      .folder = step->entry->node, .container_length = length, .path = step->path});
}

struct lookahead {
    uint64_t end;
    size_t count;
    uint64_t positions[2 * MOST_KEPT];
};

static bool is_past(uint64_t end, const struct corefs_entry *entry)
{
    return end != 0 && entry->next > end;
}

static bool note_position(void *argument, const struct corefs_entry *entry)
{
    struct lookahead *ahead = argument;
    if (is_past(ahead->end, entry))
        return false;
    ahead->positions[ahead->count++] = entry->next;
    return ahead->count < COUNT_OF(ahead->positions);
}

/*
 * Cuts the leg in two at or after `position`, which follows the entry in hand. Positions rise along
 * a listing, so each entry falls on one side. Keeps a batch, since waking a thread takes longer
 * than a small file does.
 */
static void share_rest(struct walk *walk, struct leg *leg, uint64_t position)
{
    struct lookahead ahead = {.end = leg->end, .count = 1, .positions = {position}};
    corefs_list(walk->tree, leg->folder, position, note_position, &ahead);
    if (ahead.count == 1)
        return;
    struct leg rest = *leg;
    rest.position = leg->end = ahead.positions[ahead.count / 2 - 1];
    add_leg(walk, rest);
}

static bool visit_entry(void *argument, const struct corefs_entry *entry)
{
    struct runner *runner = argument;
    struct walk *walk = runner->walk;
    struct step *step = &runner->step;
    if (is_past(runner->leg->end, entry))
        return false;
    if (walk->has_idler && entry->type == COREFS_FILE)
        share_rest(walk, runner->leg, entry->next);
    size_t mark = path_push(&runner->path, entry->name);
    step->path = buffer_string(&runner->path);
    step->entry = entry;
    corefs_entry_origin(entry, &step->origin);
    if (runner->path.failed)
        fail(walk, runner->leg->path, -ENOMEM);
    else
        take_step(walk, step);
    buffer_rewind(&runner->path, mark);
    step->position = entry->next;
    return !walk->is_stopped;
}

static void run_leg(struct walk *walk, struct leg *leg)
{
    void *local = memory_zeroed(1, walk->walker->local_size);
    struct runner runner = {
        .walk = walk,
        .leg = leg,
        .step = {.tree = walk->tree,
                 .container_length = leg->container_length,
                 .folder = leg->folder,
                 .position = leg->position,
                 .local = local},
        .path = buffer_empty(SIZE_MAX),
    };
    buffer_append_string(&runner.path, leg->path);
    int result = local && !runner.path.failed
                     ? corefs_list(walk->tree, leg->folder, leg->position, visit_entry, &runner)
                     : -ENOMEM;
    if (result != 0)
        fail(walk, leg->path, result);
    if (local && walk->walker->end_leg)
        walk->walker->end_leg(local);
    free(local);
    buffer_free(&runner.path);
}

static void *work(void *argument)
{
    struct walk *walk = argument;
    for (struct leg *leg; (leg = take_leg(walk)); finish_leg(walk, leg)) {
        if (!walk->is_stopped)
            run_leg(walk, leg);
    }
    return NULL;
}

static int thread_count(void)
{
    cpu_set_t processors;
    int count = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors)
                                                                          : MOST_THREADS;
    return MIN(count, MOST_THREADS);
}

void walk_tree(struct corefs *tree, const struct walker *walker)
{
    struct walk walk = {
        .tree = tree,
        .walker = walker,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    add_leg(&walk, (struct leg){.folder = COREFS_ROOT, .path = ""});
    pthread_t others[MOST_THREADS];
    int wanted = thread_count() - 1;
    int started = 0;
    while (started < wanted && pthread_create(&others[started], NULL, work, &walk) == 0)
        started++;
    work(&walk);
    while (started > 0)
        pthread_join(others[--started], NULL);
}
