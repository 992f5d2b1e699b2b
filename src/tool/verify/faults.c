#include "tool/verify/faults.h"

#include "base/memory.h"
#include "tool/output.h"

static const char *keep(struct faults *faults, struct bytes text)
{
    return allocated(arena_copy_text(&faults->strings, text.data, text.size));
}

void faults_add(struct faults *faults, struct bytes path, const char *text, bool is_logged)
{
    pthread_mutex_lock(&faults->lock);
    need_memory(ARRAY_RESERVE(faults->all, faults->capacity, faults->count + 1));
    faults->all[faults->count++] =
        (struct fault){keep(faults, path), keep(faults, bytes_of_string(text)), is_logged};
    need_memory(is_logged ||
                string_set_add(&faults->shown, bytes_of_string(text)) != STRING_SET_NONE);
    pthread_mutex_unlock(&faults->lock);
}

static int compare_faults(const void *a, const void *b)
{
    const struct fault *first = a;
    const struct fault *second = b;
    int order = strcmp(first->path, second->path);
    return order != 0 ? order : strverscmp(first->text, second->text);
}

void faults_finish(struct faults *faults)
{
    if (faults->count > 0)
        qsort(faults->all, faults->count, sizeof *faults->all, compare_faults);
    size_t kept = 0;
    for (size_t i = 0; i < faults->count; i++) {
        struct fault fault = faults->all[i];
        bool is_also_shown =
            fault.is_logged &&
            string_set_find(&faults->shown, bytes_of_string(fault.text)) != STRING_SET_NONE;
        /* Every view of a damaged document reports the same fault. */
        bool is_repeat = kept > 0 && compare_faults(&faults->all[kept - 1], &fault) == 0;
        if (!is_also_shown && !is_repeat)
            faults->all[kept++] = fault;
    }
    faults->count = kept;
}

void faults_free(struct faults *faults)
{
    string_set_free(&faults->shown);
    arena_free(&faults->strings);
    free(faults->all);
}
