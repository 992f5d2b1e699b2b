#include "tool/damage.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/hash.h"
#include "base/string_set.h"
#include "tree/api/list.h"
#include "tree/data/notices.h"

static atomic_bool is_open;

static bool is_new(const char *path, const char *message)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct string_set hashes;
    uint64_t hash = hash_bytes(hash_bytes(0, bytes_of_string(path)), bytes_of_string(message));
    pthread_mutex_lock(&lock);
    size_t count = hashes.count;
    bool is_first = string_set_add(&hashes, bytes_of(&hash, sizeof hash)) >= count;
    pthread_mutex_unlock(&lock);
    return is_first;
}

/* `view_suffix`, if not NULL, is what the fault's path adds to that of the damaged file. */
static void report(void *view_suffix, const struct corefs_fault *fault)
{
    char path[PATH_MAX];
    size_t length = strlen(fault->path);
    size_t cut = view_suffix && strlen(view_suffix) < length ? strlen(view_suffix) : 0;
    snprintf(path, sizeof path, "%.*s", (int)(length - cut), fault->path);
    if (!is_open) {
        warn_user("%s: %s", path, fault->message); /* it concerns the options */
        return;
    }
    typed_path_unwrap(path);
    if (is_new(path, fault->message))
        complain("%s: %s", path, fault->message);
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
    const char *suffix = step->origin.role == COREFS_ROLE_FAULTS ? "/ERROR.txt"
                         : step->origin.flags & COREFS_STORED    ? step->origin.suffix
                                                                 : NULL;
    enum corefs_status status;
    return entry_render(step->entry, out, &status, report, (void *)suffix);
}

void damage_check_container(const struct step *step)
{
    SCOPED(buffer_free) struct buffer text = buffer_empty(MAX_VIEW_SIZE);
    if (step->origin.role == COREFS_ROLE_FAULTS)
        succeeded(damage_render(step, &text), step->path);
}
