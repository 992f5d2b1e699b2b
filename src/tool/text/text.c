/*
 * All of a game's text in one table. Its header needs every language, so a first pass finds the
 * files, and a second reads them in the order of their paths.
 */
#include <stdio.h>
#include <strings.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "tool/damage.h"
#include "tool/text/table.h"
#include "tree/source/source.h"
#include "tree/state.h"

#define BATCH_SIZE (4 * MIB)
#define FILE_COST KIB

struct text_run {
    struct open_source source;
    struct census census;
    struct string_set columns;
    struct text_table table;
};

static bool add_path(void *argument, struct corefs *tree, const struct tree_path *path)
{
    struct text_run *run = argument;
    if (path->stat.view != COREFS_VIEW_NONE && path->stat.view != COREFS_VIEW_RAW) {
        complain("%s is a view; name the file or the core that it is made from",
                 path->path[0] != '\0' ? path->path : run->source.operand);
        return true;
    }
    /* The language may be in the part that SOURCE leads through. */
    const char *top = run->source.top.path;
    struct tree_path whole = {path->stat};
    int length = snprintf(whole.path, sizeof whole.path, "%s%s%s", top,
                          top[0] != '\0' && path->path[0] != '\0' ? "/" : "", path->path);
    if (length < PATH_MAX)
        census_add(&run->census, tree, &whole);
    return length < PATH_MAX || complain("%s: the path is too long", path->path);
}

static const char *language_at(const struct census *census, uint32_t number)
{
    return (const char *)census->languages.strings[number].data;
}

static int compare_languages(const void *a, const void *b, void *argument)
{
    const struct census *census = argument;
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    if (census->ranks[first] != census->ranks[second])
        return census->ranks[first] < census->ranks[second] ? -1 : 1;
    return strcmp(language_at(census, first), language_at(census, second));
}

/* Adds the language called `wanted`, or for NULL all of them. */
static bool add_columns(struct text_run *run, const uint32_t *order, const char *wanted)
{
    const struct census *census = &run->census;
    SCOPED(buffer_free) struct buffer others = buffer_empty(SIZE_MAX);
    bool is_found = !wanted;
    for (size_t i = 0; i < census->languages.count; i++) {
        const char *name = language_at(census, order[i]);
        buffer_printf(&others, "%s%s", i > 0 ? ", " : "", name);
        if (wanted && strcasecmp(name, wanted) != 0)
            continue;
        need_memory(string_set_add(&run->columns, bytes_of_string(name)) != STRING_SET_NONE);
        is_found = true;
    }
    return is_found || complain("there is no text in '%s'; the languages here are: %s", wanted,
                                others.size > 0 ? buffer_string(&others) : "none");
}

static bool choose_columns(struct text_run *run, const struct word_list *wanted)
{
    size_t count = run->census.languages.count;
    SCOPED_FREE uint32_t *order = allocated(memory_zeroed(count, sizeof *order));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_languages, &run->census);
    bool has_all = wanted->count > 0 || add_columns(run, order, NULL);
    for (size_t i = 0; i < wanted->count; i++)
        has_all &= add_columns(run, order, wanted->all[i]);
    return has_all;
}

static bool starts_rows(const struct text_file *files, size_t index)
{
    return index == 0 || strcmp(files[index].path, files[index - 1].path) != 0;
}

struct batch_file {
    const struct text_file *file;
    struct text_rows *rows;
};

static int compare_by_language(const void *a, const void *b)
{
    const struct text_file *first = ((const struct batch_file *)a)->file;
    const struct text_file *second = ((const struct batch_file *)b)->file;
    int order = strcmp(first->language, second->language);
    return order != 0 ? order : (first > second) - (first < second);
}

/* Reads one language after another, since the cache may hold only one language's archive. */
static void print_batch(struct text_run *run, const struct text_file *files, size_t count)
{
    SCOPED_FREE struct text_rows *rows = allocated(memory_zeroed(count, sizeof *rows));
    SCOPED_FREE struct batch_file *order = allocated(memory_zeroed(count, sizeof *order));
    for (size_t i = 0; i < count; i++) {
        rows[i].columns = &run->columns;
        order[i] =
            (struct batch_file){&files[i], starts_rows(files, i) ? &rows[i] : order[i - 1].rows};
    }
    qsort(order, count, sizeof *order, compare_by_language);
    for (size_t i = 0; i < count; i++)
        text_rows_add_file(order[i].rows, run->source.tree, order[i].file);
    for (size_t i = 0; i < count; i++) {
        text_table_add(&run->table, files[i].path, &rows[i]);
        text_rows_free(&rows[i]);
    }
}

static void print_table(struct text_run *run, bool is_json)
{
    const struct census *census = &run->census;
    run->table = (struct text_table){&run->columns, &census->speakers, is_json};
    text_table_begin(&run->table);
    for (size_t first = 0, end = 0; first < census->file_count && output_flush(); first = end) {
        for (size_t size = 0;
             end < census->file_count && (size < BATCH_SIZE || !starts_rows(census->files, end));
             end++)
            size += FILE_COST + census->files[end].size;
        print_batch(run, census->files + first, end - first);
    }
    text_table_end(&run->table);
    if (census->file_count == 0)
        warn_user("no text was found in %s", run->source.operand);
}

enum exit_status run_text(const struct invocation *invocation)
{
    struct text_run run = {.census.lock = PTHREAD_MUTEX_INITIALIZER};
    if (damage_open_source(&run.source, invocation, invocation->operands[0],
                           (struct tree_needs){{ONE_PASS_CACHE}, {"views=raw"}})) {
        run.census.folder = basename(run.source.tree->root->target);
        source_visit_paths(&run.source, invocation->operands + 1, invocation->operand_count - 1,
                           add_path, &run);
        census_finish(&run.census);
        if (choose_columns(&run, &invocation->languages))
            print_table(&run, invocation->wants_json);
    }
    source_close(&run.source);
    census_free(&run.census);
    string_set_free(&run.columns);
    return EXIT_OK;
}
