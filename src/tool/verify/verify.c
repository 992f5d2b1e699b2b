/* Reads every file of the tree, and gathers the faults that the tree reports. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/memory.h"
#include "tool/tree_files.h"
#include "tool/typed_path.h"
#include "tool/verify/summary.h"
#include "tool/walk.h"
#include "tree/data/notices.h"

struct verification {
    struct faults faults;
    struct summary summary;
    bool is_open;
    atomic_size_t objects, objects_with_fields; /* of Decima cores */
};

static _Thread_local size_t logged_by_thread;

struct shown_faults {
    struct faults *faults;
    const struct step *step;
};

/* A document's views share its path, and ERROR.txt has its container's. */
static void add_shown(void *argument, const struct corefs_fault *fault)
{
    const struct shown_faults *shown = argument;
    const struct step *step = shown->step;
    size_t length = strlen(step->path);
    if (step->origin.flags & COREFS_STORED)
        length -= strlen(step->origin.suffix);
    else if (step->origin.role == COREFS_ROLE_FAULTS)
        length = step->container_length;
    faults_add(shown->faults, bytes_of(step->path, length), fault->message, false);
}

static void count_object(struct summary *summary, const char *format, bool is_decoded)
{
    summary_add(summary, format, TALLY_OBJECTS, 1);
    summary_add(summary, format, TALLY_DECODED, is_decoded);
}

static int check_view(struct verification *verification, const struct step *step)
{
    enum corefs_status status;
    int result = corefs_entry_check(step->entry, &status, add_shown,
                                    &(struct shown_faults){&verification->faults, step});
    if (result == 0 && step->origin.role == COREFS_ROLE_DOCUMENT) {
        count_object(&verification->summary, step->origin.format, status == COREFS_DECODED);
    } else if (result == 0 && step->origin.role == COREFS_ROLE_OBJECT) {
        count_object(&verification->summary, step->origin.container, status == COREFS_DECODED);
        verification->objects++;
        verification->objects_with_fields += status == COREFS_DECODED;
    }
    return result;
}

static void discard(void *argument, const struct iovec *pieces, int count)
{
    (void)argument, (void)pieces, (void)count;
}

static int check_bytes(struct verification *verification, const struct step *step)
{
    struct corefs_stat stat;
    if (step->origin.role == COREFS_ROLE_UNSPLIT && corefs_entry_stat(step->entry, &stat) == 0)
        summary_add(&verification->summary, step->origin.container, TALLY_UNSPLIT, stat.size);
    return file_stream(step->tree, step->entry->node, discard, NULL);
}

static void note_failure(void *argument, const char *path, int result)
{
    struct verification *verification = argument;
    char text[ERROR_PART_SIZE];
    snprintf(text, sizeof text, "it cannot be read: %s", strerror(-result));
    faults_add(&verification->faults, bytes_of_string(path[0] != '\0' ? path : "."), text, false);
}

static void check_file(struct verification *verification, const struct step *step)
{
    size_t logged = logged_by_thread;
    int result = check_view(verification, step);
    if (result == -EINVAL)
        result = check_bytes(verification, step);
    if (result != 0 && logged_by_thread == logged)
        note_failure(verification, step->path, result);
}

static enum walk_verdict check_entry(void *argument, const struct step *step)
{
    struct verification *verification = argument;
    const struct corefs_origin *origin = &step->origin;
    if (!origin->suffix && (origin->format || origin->flags & COREFS_STORED)) {
        summary_add(&verification->summary, origin->format, TALLY_FILES, 1);
        if (origin->container)
            count_object(&verification->summary, origin->container, origin->format != NULL);
    }
    if (step->entry->type == COREFS_FILE)
        check_file(verification, step);
    return WALK_ON;
}

/* What is logged while the tree opens concerns the options, and is no fault of the source. */
static void handle_fault(void *argument, const struct corefs_fault *fault)
{
    struct verification *verification = argument;
    if (verification->is_open) {
        logged_by_thread++;
        faults_add(&verification->faults, bytes_of_string(fault->path), fault->message, true);
    } else {
        warn_user("%s: %s", fault->path, fault->message);
    }
}

/* Warns if little was decoded, since finding no faults then proves little. */
static void warn_if_undecoded(const struct verification *verification, const struct survey *survey,
                              const char *source)
{
    fflush(stdout);
    notice_unusable(survey, warn_user);
    if (notice_lacking(survey, source, warn_user))
        return;
    if (verification->objects > 0 && verification->objects_with_fields == 0)
        warn_user("none of the %zu objects has its fields decoded; a core's info.json says why",
                  (size_t)verification->objects);
    else if (!summary_has_format(&verification->summary))
        warn_user("nothing was decoded: no file is of a format that corefs knows");
}

enum exit_status run_verify(const struct invocation *invocation)
{
    struct verification verification = {
        .faults.lock = PTHREAD_MUTEX_INITIALIZER,
        .summary.lock = PTHREAD_MUTEX_INITIALIZER,
    };
    struct tree_needs needs = {.forced_options = {"verify"},
                               .handle_fault = handle_fault,
                               .fault_argument = &verification,
                               .surveys_data = true};
    SCOPED(source_close) struct open_source source;
    if (!source_open(&source, invocation, invocation->operands[0], &needs))
        return EXIT_ERROR;
    verification.is_open = true;
    SCOPED(survey_free) struct survey survey;
    need_memory(survey_source(&survey, source.tree, SURVEY_THOROUGH));

    walk_tree(source.tree, &(struct walker){check_entry, &verification, source.top.stat.node,
                                            source.top.path, .fail = note_failure});
    source_close(&source);
    faults_finish(&verification.faults);
    if (invocation->wants_json)
        summary_print_json(&verification.summary, &verification.faults);
    else
        summary_print(&verification.summary, &verification.faults);
    warn_if_undecoded(&verification, &survey, source.on_disk);
    enum exit_status status = verification.faults.count > 0 ? EXIT_FINDING : EXIT_OK;
    faults_free(&verification.faults);
    free(verification.summary.tallies);
    return status;
}
