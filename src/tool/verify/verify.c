/* Reads every file of the tree, and looks for the marks of damage that corefs-tree(5) lists. */
#include <stdatomic.h>
#include <stdio.h>

#include "base/memory.h"
#include "tool/command.h"
#include "tool/diff/json_text.h"
#include "tool/tree_files.h"
#include "tool/verify/summary.h"
#include "tool/walk.h"
#include "tree/data/notices.h"

#define TEXT_ERROR_MARK "$error\t"

struct verification {
    struct faults faults;
    struct summary summary;
    bool is_open;
    atomic_size_t objects, objects_with_fields; /* of Decima cores */
};

/* Each line is "name: fault", where the name is the last of `subject`. */
static void add_lines(struct faults *faults, struct bytes subject, struct bytes lines)
{
    const uint8_t *slash = memrchr(subject.data, '/', subject.size);
    const uint8_t *name = slash ? slash + 1 : subject.data;
    size_t name_length = subject.size - (size_t)(name - subject.data);
    for (size_t start = 0; start < lines.size;) {
        const uint8_t *line = lines.data + start;
        const uint8_t *end = memchr(line, '\n', lines.size - start);
        size_t length = end ? (size_t)(end - line) : lines.size - start;
        size_t skip = name_length + strlen(": ");
        if (length < skip || memcmp(line, name, name_length) != 0 || line[name_length] != ':')
            skip = 0;
        faults_add(faults, subject, bytes_of(line + skip, length - skip));
        start += length + 1;
    }
}

/* The path of the document or container that a failed view names in its message. */
static struct bytes subject_of(const struct step *step)
{
    return bytes_of(step->path, step->origin.flags & COREFS_STORED
                                    ? strlen(step->path) - strlen(step->origin.suffix)
                                    : step->container_length);
}

static void add_quoted(struct faults *faults, struct bytes subject, struct bytes string)
{
    struct buffer text = buffer_empty(SIZE_MAX);
    json_append_unquoted(&text, string);
    need_memory(!text.failed);
    add_lines(faults, subject, buffer_bytes(&text));
    buffer_free(&text);
}

static void count_object(struct summary *summary, const char *format, bool is_decoded)
{
    summary_add(summary, format, TALLY_OBJECTS, 1);
    summary_add(summary, format, TALLY_DECODED, is_decoded);
}

static void check_json(struct verification *verification, const struct step *step,
                       struct bytes view)
{
    bool has_failed = bytes_start_with(view, "{\n  \"$error\": ");
    if (has_failed)
        add_quoted(&verification->faults, subject_of(step), json_member(view, "$error"));
    if (step->origin.flags & COREFS_STORED) {
        count_object(&verification->summary, step->origin.format, !has_failed);
    } else if (json_is_object_view(view)) {
        bool has_fields = json_member(view, "fields").size > 0;
        count_object(&verification->summary, step->origin.container, has_fields);
        verification->objects++;
        verification->objects_with_fields += has_fields;
        add_quoted(&verification->faults, bytes_of_string(step->path), json_member(view, "error"));
    }
}

static int check_text(struct verification *verification, const struct step *step)
{
    char storage[16 * KIB];
    struct buffer content = buffer_over(storage, sizeof storage, SIZE_MAX);
    int result = file_load(step->tree, step->entry->node, &content);
    struct bytes text = result == 0 ? buffer_bytes(&content) : bytes_of_string("");
    size_t mark = strlen(TEXT_ERROR_MARK);
    if (step_is_own_file(step, "ERROR.txt"))
        add_lines(&verification->faults, subject_of(step), text);
    else if (bytes_start_with(text, TEXT_ERROR_MARK))
        add_lines(&verification->faults, subject_of(step),
                  bytes_of(text.data + mark, text.size - mark));
    else if (result == 0 && strcmp(step->origin.suffix, ".json") == 0)
        check_json(verification, step, text);
    buffer_free(&content);
    return result;
}

static void discard(void *argument, const struct iovec *pieces, int count)
{
    (void)argument, (void)pieces, (void)count;
}

static int check_bytes(struct verification *verification, const struct step *step)
{
    struct corefs_stat stat;
    if (step_is_own_file(step, "unsplit.bin") && corefs_entry_stat(step->entry, &stat) == 0)
        summary_add(&verification->summary, step->origin.container, TALLY_UNSPLIT, stat.size);
    return file_stream(step->tree, step->entry->node, discard, NULL);
}

static void note_failure(void *argument, const char *path, int result)
{
    struct verification *verification = argument;
    char text[ERROR_PART_SIZE];
    snprintf(text, sizeof text, "it cannot be read: %s", strerror(-result));
    faults_add(&verification->faults, bytes_of_string(path[0] != '\0' ? path : "."),
               bytes_of_string(text));
}

static void check_file(struct verification *verification, const struct step *step)
{
    enum corefs_view view = step->entry->view;
    bool is_text = step->origin.suffix && view != COREFS_VIEW_RAW && view != COREFS_VIEW_MEDIA;
    size_t logged = faults_logged_by_thread();
    int result = is_text ? check_text(verification, step) : check_bytes(verification, step);
    if (result != 0 && faults_logged_by_thread() == logged)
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
static void log_line(void *argument, const char *line)
{
    struct verification *verification = argument;
    if (verification->is_open)
        faults_log(&verification->faults, line);
    else
        warn_user("%s", line);
}

/* No faults is little comfort if little was decoded. */
static void tell_what_is_lacking(const struct verification *verification,
                                 const struct survey *survey, const char *source)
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
                               .log = log_line,
                               .log_argument = &verification,
                               .surveys_data = true};
    struct corefs *tree = open_tree(invocation, invocation->operands[0], &needs);
    if (!tree)
        return EXIT_ERROR;
    verification.is_open = true;
    struct survey survey;
    need_memory(survey_source(&survey, tree, SURVEY_THOROUGH));

    walk_tree(tree, &(struct walker){
                        .visit = check_entry, .argument = &verification, .fail = note_failure});
    corefs_close(tree);
    faults_finish(&verification.faults);
    if (invocation->wants_json)
        summary_print_json(&verification.summary, &verification.faults);
    else
        summary_print(&verification.summary, &verification.faults);
    tell_what_is_lacking(&verification, &survey, invocation->operands[0]);
    survey_free(&survey);
    enum exit_status status = verification.faults.count > 0 ? EXIT_FINDING : EXIT_OK;
    faults_free(&verification.faults);
    free(verification.summary.tallies);
    return status;
}
