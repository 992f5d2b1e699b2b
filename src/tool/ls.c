#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "tool/entries.h"
#include "tool/tree_files.h"
#include "tool/typed_path.h"

struct lister {
    const struct invocation *invocation;
    struct corefs *tree;
    struct buffer path; /* of the current entry */
};

static void print_name(const char *name)
{
    if (output_is_terminal())
        print_escaped(name);
    else
        fputs(name, stdout);
}

static void print_details(const struct corefs_stat *stat)
{
    static const char types[] = {[COREFS_FILE] = '-', [COREFS_FOLDER] = 'd', [COREFS_LINK] = 'l'};
    char permissions[] = "rwxrwxrwx";
    for (size_t i = 0; permissions[i] != '\0'; i++) {
        if (!(stat->permissions & 0400U >> i))
            permissions[i] = '-';
    }
    time_t seconds = timespec_of_ns(stat->mtime_ns).tv_sec;
    struct tm local;
    char date[32] = "";
    if (localtime_r(&seconds, &local))
        strftime(date, sizeof date, "%F %R", &local);
    printf("%c%s %12" PRIu64 " %s ", types[stat->type], permissions, stat->size, date);
}

static void print_entry(struct lister *lister, corefs_node node, const char *name)
{
    struct corefs_stat stat = {.type = COREFS_FILE};
    char target[PATH_MAX];
    if (lister->invocation->is_long) {
        if (!succeeded(corefs_stat(lister->tree, node, &stat), buffer_string(&lister->path)))
            return;
        print_details(&stat);
    }
    print_name(name);
    if (stat.type == COREFS_LINK &&
        succeeded(corefs_readlink(lister->tree, node, target, sizeof target), name)) {
        fputs(" -> ", stdout);
        print_name(target);
    }
    putchar('\n');
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const struct kept_entry *)a)->name, ((const struct kept_entry *)b)->name);
}

static void print_folder(struct lister *lister, corefs_node folder)
{
    bool is_recursive = lister->invocation->is_recursive;
    SCOPED(entries_free) struct entries entries = {0};
    succeeded(entries_read(&entries, lister->tree, folder), buffer_string(&lister->path));
    if (entries.count > 0)
        qsort(entries.all, entries.count, sizeof *entries.all, compare_names);
    for (size_t i = 0; i < entries.count && !ferror(stdout); i++) {
        const struct kept_entry *entry = &entries.all[i];
        size_t mark = path_push(&lister->path, entry->name);
        need_memory(!lister->path.failed);
        print_entry(lister, entry->node, is_recursive ? buffer_string(&lister->path) : entry->name);
        if (is_recursive && entry->type == COREFS_FOLDER)
            print_folder(lister, entry->node);
        buffer_rewind(&lister->path, mark);
    }
}

enum exit_status run_ls(const struct invocation *invocation)
{
    const char *path = invocation->operand_count > 1 ? invocation->operands[1] : "";
    SCOPED(source_close) struct open_source source;
    struct tree_path found;
    /* Like a link to a folder, X.zs is entered unless its own details are asked for. */
    if (!source_open(&source, invocation, invocation->operands[0], NULL) ||
        !source_find(&source, path, !invocation->is_long, &found))
        return EXIT_ERROR;
    struct lister lister = {invocation, source.tree, buffer_empty(SIZE_MAX)};
    size_t length = strlen(path);
    while (length > 0 && path[length - 1] == '/')
        length--;
    buffer_append(&lister.path, path, length);
    if (found.stat.type == COREFS_FOLDER)
        print_folder(&lister, found.stat.node);
    else
        print_entry(&lister, found.stat.node, path[0] != '\0' ? path : source.operand);
    buffer_free(&lister.path);
    return EXIT_OK;
}
