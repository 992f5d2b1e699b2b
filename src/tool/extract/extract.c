#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <unistd.h>

#include "base/memory.h"
#include "tool/extract/destination.h"
#include "tool/extract/flat_names.h"
#include "tool/globs.h"
#include "tool/progress.h"
#include "tool/tree_files.h"
#include "tool/typed_path.h"
#include "tool/walk.h"

struct extraction {
    const struct invocation *invocation;
    struct globs globs;
    struct flat_names flat;
    int root;
    atomic_size_t existing_count;
    atomic_bool is_full;
};

/* The destination of one work item. It is created when the first entry matches. */
struct target_folder {
    bool is_open;
    int descriptor;
};

static atomic_int caught_signal;

static void note_signal(int number)
{
    caught_signal = number;
}

/* The file being written must be finished or removed before the program ends. */
static void defer_signals(void)
{
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE};
    struct sigaction noting = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        struct sigaction before;
        if (sigaction(numbers[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(numbers[i], &noting, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

static int copy_file(const struct step *step, int folder, const char *name, bool overwrites)
{
    struct new_file file = {.folder = folder, .name = name, .overwrites = overwrites};
    file.result = corefs_entry_stat(step->entry, &file.stat);
    for (uint64_t offset = 0; file.result == 0; offset += READ_STEP) {
        int result = corefs_entry_lend(step->entry, offset, READ_STEP, new_file_write, &file);
        if (result != 0)
            file.result = result;
        if (file.result == 0)
            progress_add(0, MIN(file.stat.size - offset, READ_STEP));
        if (offset + READ_STEP >= file.stat.size)
            break;
        if (caught_signal != 0)
            file.result = -EINTR;
    }
    corefs_entry_done(step->entry);
    return new_file_finish(&file);
}

static int copy_link(const struct step *step, int folder, bool overwrites)
{
    char target[PATH_MAX];
    int result = corefs_readlink(step->tree, step->entry->node, target, sizeof target);
    return result == 0 ? destination_link(folder, step->entry->name, target, overwrites) : result;
}

static int copy_folder(const struct step *step, int folder)
{
    int made = destination_enter(folder, step->entry->name, strlen(step->entry->name));
    return made < 0 ? made : close(made);
}

/* A link is left out, since its target would not be where it says. */
static int copy_flat(const struct extraction *extraction, const struct step *step)
{
    if (step->entry->type != COREFS_FILE)
        return 0;
    const char *name = flat_names_find(&extraction->flat, step->path);
    progress_add(1, 0);
    return name ? copy_file(step, extraction->root, name, extraction->invocation->overwrites)
                : -ESTALE;
}

static int copy_entry(const struct extraction *extraction, const struct step *step)
{
    if (extraction->invocation->is_flat)
        return copy_flat(extraction, step);
    struct target_folder *target = step->local;
    if (!target->is_open) {
        size_t length = (size_t)(basename(step->path) - step->path);
        target->descriptor = destination_enter(extraction->root, step->path, length);
        target->is_open = target->descriptor >= 0;
    }
    bool overwrites = extraction->invocation->overwrites;
    if (!target->is_open)
        return target->descriptor;
    if (step->entry->type == COREFS_FOLDER)
        return copy_folder(step, target->descriptor);
    progress_add(1, 0);
    return step->entry->type == COREFS_LINK
               ? copy_link(step, target->descriptor, overwrites)
               : copy_file(step, target->descriptor, step->entry->name, overwrites);
}

static void close_target(void *local)
{
    const struct target_folder *target = local;
    if (target->is_open)
        close(target->descriptor);
}

static void note_failure(struct extraction *extraction, const char *path, int result)
{
    if (result == -EEXIST) {
        if (!extraction->invocation->keeps && extraction->existing_count++ == 0)
            complain("%s: it exists already; replace with --force, or pass over with --keep", path);
    } else if (result == -ENOTDIR) {
        complain("%s: a file or link in %s is in the way", path,
                 extraction->invocation->operands[1]);
    } else if (result != -EINTR) {
        succeeded(result, path);
    }
    if (result == -ENOSPC || result == -EDQUOT || result == -EROFS)
        extraction->is_full = true;
}

static enum walk_verdict verdict_on(const struct extraction *extraction, const struct step *step)
{
    if (caught_signal != 0 || extraction->is_full)
        return WALK_STOP;
    return globs_may_pick_below(&extraction->globs, step->path) ? WALK_ON : WALK_PAST;
}

static enum walk_verdict extract_entry(void *argument, const struct step *step)
{
    struct extraction *extraction = argument;
    int result = globs_pick(&extraction->globs, step->path) ? copy_entry(extraction, step) : 0;
    if (result != 0)
        note_failure(extraction, step->path, result);
    enum walk_verdict verdict = verdict_on(extraction, step);
    return verdict == WALK_ON && result != 0 ? WALK_PAST : verdict;
}

static enum walk_verdict count_entry(void *argument, const struct step *step)
{
    struct extraction *extraction = argument;
    bool is_flat = extraction->invocation->is_flat;
    bool is_copied =
        is_flat ? step->entry->type == COREFS_FILE : step->entry->type != COREFS_FOLDER;
    if (is_copied && globs_pick(&extraction->globs, step->path)) {
        progress_expect_file();
        if (is_flat)
            flat_names_add(&extraction->flat, step->path);
    }
    return verdict_on(extraction, step);
}

/* For the counting pass. The extracting pass will report the same failure. */
static void ignore_failure(void *argument, const char *path, int result)
{
    (void)argument, (void)path, (void)result;
}

static void report_totals(const struct extraction *extraction)
{
    if (extraction->existing_count > 1)
        complain("%zu files in all existed already, and were left alone",
                 (size_t)extraction->existing_count);
    for (size_t i = 0; i < extraction->globs.count && !extraction->is_full; i++) {
        if (!extraction->globs.all[i].has_matched)
            complain("nothing matches '%s'", extraction->globs.all[i].pattern);
    }
}

static void extract(struct extraction *extraction, const struct open_source *source)
{
    corefs_node top = source->top.stat.node;
    defer_signals();
    if (progress_begin() || extraction->invocation->is_flat)
        walk_tree(source->tree,
                  &(struct walker){count_entry, extraction, top, .fail = ignore_failure});
    flat_names_assign(&extraction->flat);
    progress_start_work();
    walk_tree(source->tree, &(struct walker){extract_entry, extraction, top,
                                             .local_size = sizeof(struct target_folder),
                                             .end_local = close_target});
    progress_end();
    if (caught_signal != 0) {
        signal(caught_signal, SIG_DFL);
        raise(caught_signal);
    }
    report_totals(extraction);
}

/* Catches a forgotten DEST, which would extract the whole game into a folder called `*.png`. */
static bool is_glob_for_destination(const char *destination)
{
    return strpbrk(destination, "*?") && access(destination, F_OK) != 0;
}

enum exit_status run_extract(const struct invocation *invocation)
{
    const char *destination = invocation->operands[1];
    if (is_glob_for_destination(destination)) {
        complain("'%s' looks like a glob; give the folder to extract to before it", destination);
        return EXIT_ERROR;
    }
    SCOPED(source_close) struct open_source source;
    bool is_open = source_open(&source, invocation, invocation->operands[0], NULL);
    struct extraction extraction = {
        .invocation = invocation,
        .globs = globs_of(invocation->operands + 2, invocation->operand_count - 2),
        .flat.lock = PTHREAD_MUTEX_INITIALIZER,
        .root = is_open ? destination_open(destination, source.on_disk) : -1,
    };
    if (extraction.root >= 0) {
        extract(&extraction, &source);
        close(extraction.root);
    }
    flat_names_free(&extraction.flat);
    globs_free(&extraction.globs);
    return EXIT_OK;
}
