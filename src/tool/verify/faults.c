#include "tool/verify/faults.h"

#include "base/memory.h"
#include "tool/output.h"

#define SEPARATOR ": "

static _Thread_local size_t logged_by_thread;

static const char *keep(struct faults *faults, struct bytes text)
{
    return allocated(arena_copy_text(&faults->strings, text.data, text.size));
}

static void append(struct faults *faults, struct bytes path, struct bytes text)
{
    need_memory(ARRAY_RESERVE(faults->all, faults->capacity, faults->count + 1));
    faults->all[faults->count++] = (struct fault){keep(faults, path), keep(faults, text)};
}

void faults_add(struct faults *faults, struct bytes path, struct bytes text)
{
    pthread_mutex_lock(&faults->lock);
    append(faults, path, text);
    need_memory(string_set_add(&faults->texts, text) != STRING_SET_NONE);
    pthread_mutex_unlock(&faults->lock);
}

void faults_log(void *faults, const char *line)
{
    struct faults *list = faults;
    logged_by_thread++;
    pthread_mutex_lock(&list->lock);
    need_memory(string_set_add(&list->logged, bytes_of_string(line)) != STRING_SET_NONE);
    pthread_mutex_unlock(&list->lock);
}

size_t faults_logged_by_thread(void)
{
    return logged_by_thread;
}

/* Tries every separator, because a path may hold one too. */
static bool was_found_in_file(const struct faults *faults, const char *line)
{
    while ((line = strstr(line, SEPARATOR))) {
        line += strlen(SEPARATOR);
        if (string_set_find(&faults->texts, bytes_of_string(line)) != STRING_SET_NONE)
            return true;
    }
    return false;
}

static int compare_faults(const void *a, const void *b)
{
    const struct fault *first = a;
    const struct fault *second = b;
    int order = strcmp(first->path, second->path);
    return order != 0 ? order : strverscmp(first->text, second->text);
}

/* Every view of a damaged document tells of the same fault. */
static void sort_distinct(struct faults *faults)
{
    if (faults->count == 0)
        return;
    qsort(faults->all, faults->count, sizeof *faults->all, compare_faults);
    size_t kept = 1;
    for (size_t i = 1; i < faults->count; i++) {
        if (compare_faults(&faults->all[kept - 1], &faults->all[i]) != 0)
            faults->all[kept++] = faults->all[i];
    }
    faults->count = kept;
}

void faults_finish(struct faults *faults)
{
    for (size_t i = 0; i < faults->logged.count; i++) {
        const char *line = (const char *)faults->logged.strings[i].data;
        const char *end = strstr(line, SEPARATOR);
        if (end && !was_found_in_file(faults, line))
            append(faults, bytes_of(line, (size_t)(end - line)),
                   bytes_of_string(end + strlen(SEPARATOR)));
    }
    sort_distinct(faults);
}

void faults_free(struct faults *faults)
{
    string_set_free(&faults->logged);
    string_set_free(&faults->texts);
    arena_free(&faults->strings);
    free(faults->all);
}
