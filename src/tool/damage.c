#include "tool/damage.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "tree/api/list.h"
#include "tree/data/notices.h"

static atomic_bool is_open;

static bool is_new(struct bytes path, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct string_set hashes;
    uint64_t hash = hash_bytes(hash_bytes(0, path), bytes_of_string(message));
    pthread_mutex_lock(&lock);
    size_t count = hashes.count;
    bool is_first = string_set_add(&hashes, bytes_of(&hash, sizeof hash)) >= count;
    pthread_mutex_unlock(&lock);
    return is_first;
}

/* How much a view's path adds to that of the file which is damaged. */
static size_t added_length(const struct step *step)
{
    if (step->origin.role == COREFS_ROLE_FAULTS)
        return strlen("/ERROR.txt");
    return step->origin.flags & COREFS_STORED ? strlen(step->origin.suffix) : 0;
}

struct shown_by {
    const struct step *step;
    enum corefs_status status;
};

/* `argument` is the view that shows the fault, or NULL for one that the tree logs. */
static void report(void *argument, const struct corefs_fault *fault)
{
    const struct shown_by *view = argument;
    const struct step *step = view ? view->step : NULL;
    if (!is_open) {
        warn_user("%s: %s", fault->path, fault->message); /* it concerns the options */
        return;
    }
    char path[PATH_MAX];
    size_t length = strlen(fault->path);
    snprintf(path, sizeof path, "%.*s", (int)(length - MIN(length, step ? added_length(step) : 0)),
             fault->path);
    typed_path_unwrap(path);
    if (step && step->entry->view == COREFS_VIEW_RESOLVED && view->status == COREFS_DECODED) {
        if (is_new(bytes_of("", 0), "a parent"))
            warn_user("%s: %s (verify -o views=resolved lists any more)", path, fault->message);
    } else if (step && step->origin.role == COREFS_ROLE_OBJECT) {
        /* A type database that does not fit fails a core's objects by the thousand. */
        if (is_new(bytes_of(step->path, step->container_length), ""))
            complain("%s: %s (verify lists any more of this core)", path, fault->message);
    } else if (is_new(bytes_of_string(path), fault->message)) {
        complain("%s: %s", path, fault->message);
    }
}

bool damage_open_source(struct open_source *source, const struct invocation *invocation,
                        const char *operand, struct tree_needs needs)
{
    needs.handle_fault = report;
    needs.surveys_data = true;
    if (!source_open(source, invocation, operand, &needs))
        return false;
    is_open = true;
    SCOPED(survey_free) struct survey survey;
    need_memory(survey_source(&survey, source->tree, SURVEY_QUICK));
    notice_unusable(&survey, warn_user);
    notice_lacking(&survey, source->on_disk, warn_user);
    return true;
}

int damage_render(const struct step *step, struct buffer *out)
{
    struct shown_by view = {step};
    return entry_render(step->entry, out, &view.status, report, &view);
}

void damage_check_container(const struct step *step)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(MAX_VIEW_SIZE);
    if (step->origin.role == COREFS_ROLE_FAULTS)
        succeeded(damage_render(step, &text), step->path);
}
