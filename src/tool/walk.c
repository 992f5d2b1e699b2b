/*
 * A thread goes depth-first through a span. When another thread is idle, it puts what is left of
 * each folder that it is in back into the queue. A walk that writes also does so at intervals,
 * which keeps all threads near the output's first part.
 */
#include "tool/walk.h"

#include <errno.h>
#include <sched.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "tool/output.h"
#include "tool/tree_files.h"
#include "tool/work_queue.h"
#include "tree/api/list.h"

#define FLUSH_SIZE (64 * KIB)

enum {
    MAX_THREADS = 16,
    MAX_DEPTH = 16,          /* of the recursion; a deeper folder goes into the queue */
    MAX_ORDERED_ROWS = 128,  /* of a span, in a walk that writes */
    MAX_ORDERED_STEPS = 2048 /* likewise */
};

struct tree_walk {
    struct corefs *tree;
    const struct walker *walker;
    struct work_queue queue;
};

struct walk_thread {
    struct tree_walk *walk;
    struct work_item *item;
    void *per_thread;
    struct buffer path;
    size_t step_count, depth;
    /* While it gives its work back: what is left, innermost first. */
    struct span rest[MAX_DEPTH + 2];
    size_t rest_count;
};

/* The visit of one span. */
struct frame {
    struct walk_thread *thread;
    struct span span;
    struct step step;
};

static void fail(const struct tree_walk *walk, const char *path, int result)
{
    if (walk->walker->fail)
        walk->walker->fail(walk->walker->argument, path, result);
    else
        succeeded(result, path);
}

bool step_is_container(const struct step *step)
{
    return step->entry->type == COREFS_FOLDER && (step->origin.format || step->origin.suffix);
}

bool step_is_stored_file(const struct step *step)
{
    return step->origin.flags & COREFS_STORED && !step->origin.suffix &&
           step->entry->type == COREFS_FILE;
}

bool walk_flush(const struct step *step)
{
    struct work_queue *queue = &step->thread->walk->queue;
    if (step->out->size >= FLUSH_SIZE)
        work_queue_flush(queue, step->thread->item);
    return !queue->is_stopped;
}

/* The views of one file are no span, so what is left of them could not be given back. */
static bool can_give_back(const struct walk_thread *thread)
{
    return thread->item->span.folder != 0;
}

static void visit_span(struct walk_thread *thread, struct span span);

static void take_step(struct walk_thread *thread, const struct step *step)
{
    const struct walker *walker = thread->walk->walker;
    enum walk_verdict verdict = walker->visit(walker->argument, step);
    if (verdict == WALK_STOP)
        thread->walk->queue.is_stopped = true;
    if (!walk_flush(step) || verdict != WALK_ON || step->entry->type != COREFS_FOLDER)
        return;
    struct span span = {
        .folder = step->entry->node,
        .container_length = step_is_container(step) ? thread->path.size : step->container_length,
        .is_guessed = step->is_guessed,
        .path.size = thread->path.size,
    };
    if (thread->depth == MAX_DEPTH && can_give_back(thread))
        thread->rest[thread->rest_count++] = span;
    else
        visit_span(thread, span);
}

static void visit_guessed_folder(struct frame *frame)
{
    struct buffer *path = &frame->thread->path;
    struct corefs_entry folder = {.name = frame->step.entry->name, .type = COREFS_FOLDER};
    struct step step = frame->step;
    step.origin = (struct corefs_origin){0};
    int result = corefs_entry_guess_folder(step.entry, &folder.node, &step.origin.suffix);
    if (result == 0) {
        buffer_append_string(path, step.origin.suffix);
        step.entry = &folder;
        step.is_guessed = true;
        result = path->failed ? -ENOMEM : 0;
    }
    step.path = buffer_string(path);
    if (result == 0)
        take_step(frame->thread, &step);
    else if (result != -ENOENT)
        fail(frame->thread->walk, step.path, result);
}

static bool should_give_back(const struct walk_thread *thread)
{
    const struct tree_walk *walk = thread->walk;
    return can_give_back(thread) &&
           (thread->rest_count > 0 || walk->queue.has_idle_thread ||
            (walk->walker->write && thread->step_count >= MAX_ORDERED_STEPS));
}

static bool visit_entry(void *argument, const struct corefs_entry *entry)
{
    struct frame *frame = argument;
    struct walk_thread *thread = frame->thread;
    struct step *step = &frame->step;
    if (frame->span.end != 0 && entry->next > frame->span.end)
        return false;
    buffer_rewind(&thread->path, frame->span.path.size);
    path_push(&thread->path, entry->name);
    need_memory(!thread->path.failed);
    step->path = buffer_string(&thread->path);
    step->entry = entry;
    corefs_entry_origin(entry, &step->origin);
    take_step(thread, step);
    if (thread->walk->walker->guesses_folders && step_is_stored_file(step))
        visit_guessed_folder(frame);
    thread->step_count++;
    if (!should_give_back(thread))
        return !thread->walk->queue.is_stopped;
    frame->span.position = entry->next;
    thread->rest[thread->rest_count++] = frame->span;
    return false;
}

/* A `folder` of 0 stands for the walk's top, if that is a file. */
static void visit_span(struct walk_thread *thread, struct span span)
{
    struct tree_walk *walk = thread->walk;
    const struct walker *walker = walk->walker;
    SCOPED_FREE void *local =
        walker->local_size > 0 ? allocated(memory_zeroed(1, walker->local_size)) : NULL;
    struct frame frame = {
        thread,
        span,
        {.tree = walk->tree,
         .container_length = span.container_length,
         .is_guessed = span.is_guessed,
         .local = local,
         .per_thread = thread->per_thread,
         .out = &thread->item->out,
         .thread = thread},
    };
    thread->depth++;
    int result = span.folder != 0
                     ? corefs_list(walk->tree, span.folder, span.position, visit_entry, &frame)
                     : list_file(walk->tree, walker->top, visit_entry, &frame);
    thread->depth--;
    if (result != 0) {
        SCOPED_FREE char *path = allocated(strndup(buffer_string(&thread->path), span.path.size));
        fail(walk, path, result);
    }
    if (walker->end_local)
        walker->end_local(local);
}

static void give_back(struct walk_thread *thread, struct span *spans, size_t count)
{
    for (size_t i = 0; i < count; i++)
        spans[i].path.data = (const uint8_t *)buffer_string(&thread->path);
    need_memory(work_queue_insert(&thread->walk->queue, thread->item, spans, count));
}

/* Leaves the later rows of a span to other threads. */
static void split(struct walk_thread *thread, struct span *span)
{
    struct tree_walk *walk = thread->walk;
    bool writes = walk->walker->write;
    if (span->folder == 0 || (!writes && walk->queue.waiting_count > 0) ||
        (span->end == 0 && list_end(walk->tree, span->folder, &span->end) != 0))
        return;
    uint64_t first_row = span->position / POSITIONS_PER_ROW;
    uint64_t kept = (MAX(span->end / POSITIONS_PER_ROW, first_row) - first_row) / 2;
    if (kept == 0)
        return;
    struct span rest = *span;
    kept = writes ? MIN(kept, MAX_ORDERED_ROWS) : kept;
    rest.position = span->end = (first_row + kept) * POSITIONS_PER_ROW;
    give_back(thread, &rest, 1);
}

static void run_item(struct walk_thread *thread)
{
    struct span span = thread->item->span;
    thread->step_count = thread->rest_count = 0;
    buffer_rewind(&thread->path, 0);
    buffer_append(&thread->path, span.path.data, span.path.size);
    split(thread, &span);
    visit_span(thread, span);
    if (thread->rest_count > 0)
        give_back(thread, thread->rest, thread->rest_count);
    if (thread->walk->walker->write && output_is_closed())
        thread->walk->queue.is_stopped = true;
}

static void *work(void *argument)
{
    struct tree_walk *walk = argument;
    SCOPED_FREE void *per_thread = allocated(memory_zeroed(1, walk->walker->per_thread_size));
    struct walk_thread thread = {walk, .per_thread = per_thread, buffer_empty(SIZE_MAX)};
    while ((thread.item = work_queue_take(&walk->queue))) {
        if (!walk->queue.is_stopped)
            run_item(&thread);
        work_queue_finish(&walk->queue, thread.item);
    }
    if (walk->walker->end_per_thread)
        walk->walker->end_per_thread(per_thread);
    buffer_free(&thread.path);
    return NULL;
}

static int thread_count(void)
{
    cpu_set_t processors;
    int count = sched_getaffinity(0, sizeof processors, &processors) == 0 ? CPU_COUNT(&processors)
                                                                          : MAX_THREADS;
    return MIN(count, MAX_THREADS);
}

static struct span first_span(struct corefs *tree, const struct walker *walker)
{
    const char *path = walker->top_path ? walker->top_path : "";
    struct span span = {walker->top != 0 ? walker->top : COREFS_ROOT,
                        .path = bytes_of_string(path)};
    struct corefs_stat stat;
    if (corefs_stat(tree, span.folder, &stat) == 0 && stat.type != COREFS_FOLDER) {
        const char *slash = strrchr(path, '/');
        span = (struct span){.path = bytes_of(path, slash ? (size_t)(slash - path) : 0)};
    }
    return span;
}

bool walk_tree(struct corefs *tree, const struct walker *walker)
{
    struct tree_walk walk = {tree, walker};
    work_queue_init(&walk.queue, walker->write);
    struct span first = first_span(tree, walker);
    need_memory(work_queue_insert(&walk.queue, NULL, &first, 1));
    pthread_t others[MAX_THREADS];
    int wanted = first.folder != 0 ? thread_count() - 1 : 0;
    int started = 0;
    while (started < wanted && pthread_create(&others[started], NULL, work, &walk) == 0)
        started++;
    work(&walk);
    while (started > 0)
        pthread_join(others[--started], NULL);
    return !walk.queue.is_stopped;
}
