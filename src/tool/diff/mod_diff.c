#include "tool/diff/mod_diff.h"

#include <limits.h>
#include <pthread.h>

#include "base/memory.h"
#include "base/string_set.h"
#include "base/utf8.h"
#include "tool/output.h"
#include "tool/tree_files.h"
#include "tool/walk.h"

/* A stored file that is not an archive. */
struct location {
    const char *path;
    size_t container_length;
    bool has_id;
    corefs_node folder;
    uint64_t position;
};

struct mod_file {
    struct location own;
    struct location original; /* the best so far; its path is NULL if there is none */
    size_t match_score;
    struct mod_file *next_same_name;
};

/* The mod is indexed and the game searched, because the mod is by far the smaller. */
struct matching {
    pthread_mutex_t lock;
    struct arena paths;
    struct mod_file *files;
    size_t count, capacity;
    struct string_set names, archive_names; /* in lower case */
    struct mod_file **first_by_name;
    bool enters_all_archives;
};

static struct bytes folded_name(const char *path, char storage[NAME_MAX + 1])
{
    const char *name = basename(path);
    return ascii_copy_lower(storage, bytes_of(name, strnlen(name, NAME_MAX)));
}

static uint32_t add_name(struct string_set *names, const char *path)
{
    char storage[NAME_MAX + 1];
    uint32_t number = string_set_add(names, folded_name(path, storage));
    need_memory(number != STRING_SET_NONE);
    return number;
}

static uint32_t find_name(const struct string_set *names, const char *path)
{
    char storage[NAME_MAX + 1];
    return string_set_find(names, folded_name(path, storage));
}

static struct location location_of(const struct step *step)
{
    return (struct location){step->path, step->container_length,
                             (step->origin.flags & COREFS_HAS_ID) != 0, step->folder,
                             step->position};
}

static struct location kept(struct matching *matching, struct location location)
{
    location.path =
        allocated(arena_copy_text(&matching->paths, location.path, strlen(location.path)));
    return location;
}

static enum walk_verdict collect(void *argument, const struct step *step)
{
    struct matching *matching = argument;
    bool is_archive = step->origin.flags & COREFS_ARCHIVE;
    if (step->origin.role == COREFS_ROLE_FAULTS)
        complain("%s: the mod is damaged, so some of it may be left out", step->path);
    if (step->origin.suffix)
        return WALK_PAST;
    if (!is_archive && !(step->origin.flags & COREFS_STORED))
        return WALK_ON;
    pthread_mutex_lock(&matching->lock);
    if (is_archive) {
        add_name(&matching->archive_names, step->path);
    } else {
        need_memory(ARRAY_RESERVE(matching->files, matching->capacity, matching->count + 1));
        matching->files[matching->count++] =
            (struct mod_file){.own = kept(matching, location_of(step))};
    }
    pthread_mutex_unlock(&matching->lock);
    return is_archive ? WALK_ON : WALK_PAST;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const struct mod_file *)a)->own.path, ((const struct mod_file *)b)->own.path);
}

static void index_by_name(struct matching *matching)
{
    matching->first_by_name =
        allocated(memory_zeroed(matching->count, sizeof *matching->first_by_name));
    if (matching->count > 0)
        qsort(matching->files, matching->count, sizeof *matching->files, compare_paths);
    for (size_t i = 0; i < matching->count; i++) {
        struct mod_file *file = &matching->files[i];
        uint32_t number = add_name(&matching->names, file->own.path);
        file->next_same_name = matching->first_by_name[number];
        matching->first_by_name[number] = file;
    }
}

/* What the game calls the file: its id, or its path within its archive. */
static const char *game_path(const struct location *file)
{
    if (file->has_id)
        return basename(file->path);
    return file->path + (file->container_length > 0 ? file->container_length + 1 : 0);
}

static bool ends_with(const char *path, const char *end)
{
    return path_ends_with(bytes_of_string(path), bytes_of_string(end));
}

/* 0 if they are different files, and otherwise how many trailing path components match. */
static size_t match_score(const struct location *first, const struct location *second)
{
    if (!ends_with(first->path, game_path(second)) && !ends_with(second->path, game_path(first)))
        return 0;
    size_t count = ends_with(second->path, first->path);
    for (const char *slash = first->path; (slash = strchr(slash, '/'));)
        count += ends_with(second->path, ++slash);
    return count;
}

/* The shorter path wins a tie, so that the result does not depend on thread timing. */
static bool is_better(const struct mod_file *file, const char *path, size_t score)
{
    if (!file->original.path || score != file->match_score)
        return score > file->match_score;
    size_t length = strlen(path);
    size_t best = strlen(file->original.path);
    return length != best ? length < best : strcmp(path, file->original.path) < 0;
}

static void offer(struct matching *matching, struct mod_file *file, struct location original)
{
    size_t score = match_score(&file->own, &original);
    if (score == 0)
        return;
    pthread_mutex_lock(&matching->lock);
    if (is_better(file, original.path, score)) {
        file->original = kept(matching, original);
        file->match_score = score;
    }
    pthread_mutex_unlock(&matching->lock);
}

static enum walk_verdict search(void *argument, const struct step *step)
{
    struct matching *matching = argument;
    if (step->origin.suffix)
        return WALK_PAST;
    if (step->origin.flags & COREFS_ARCHIVE) {
        bool is_in_mod = find_name(&matching->archive_names, step->path) != STRING_SET_NONE;
        bool is_merged = !(step->origin.flags & COREFS_STORED);
        return matching->enters_all_archives || is_in_mod || is_merged ? WALK_ON : WALK_PAST;
    }
    if (!(step->origin.flags & COREFS_STORED))
        return WALK_ON;
    uint32_t number = find_name(&matching->names, step->path);
    struct mod_file *file = number != STRING_SET_NONE ? matching->first_by_name[number] : NULL;
    for (; file; file = file->next_same_name)
        offer(matching, file, location_of(step));
    return WALK_PAST;
}

static bool are_all_matched(const struct matching *matching)
{
    for (size_t i = 0; i < matching->count; i++) {
        if (!matching->files[i].original.path)
            return false;
    }
    return true;
}

static bool read_item(struct corefs *tree, const struct location *file, struct entries *entries)
{
    return !file->path ||
           succeeded(entries_read_item(entries, tree, file->folder, file->position), file->path);
}

static void compare_file(struct tree_diff *diff, const struct mod_file *file)
{
    SCOPED(entries_free) struct entries old = {0};
    SCOPED(entries_free) struct entries new = {0};
    size_t name_start = (size_t)(basename(file->own.path) - file->own.path);
    buffer_rewind(&diff->path, 0);
    buffer_append(&diff->path, file->own.path, name_start > 0 ? name_start - 1 : 0);
    if (read_item(diff->old_tree, &file->original, &old) &&
        read_item(diff->new_tree, &file->own, &new) && new.count > 0)
        tree_diff_items(diff, entries_item(&old, 0), entries_item(&new, 0));
}

void mod_diff(struct tree_diff *diff)
{
    struct matching matching = {.lock = PTHREAD_MUTEX_INITIALIZER};
    struct walker searcher = {.visit = search, .argument = &matching};
    walk_tree(diff->new_tree, &(struct walker){.visit = collect, .argument = &matching});
    index_by_name(&matching);
    /* A game may have thousands of archives, and most mods replace a few of them by name. */
    walk_tree(diff->old_tree, &searcher);
    matching.enters_all_archives = true;
    if (!are_all_matched(&matching))
        walk_tree(diff->old_tree, &searcher);
    for (size_t i = 0; i < matching.count; i++)
        compare_file(diff, &matching.files[i]);
    free(matching.first_by_name);
    free(matching.files);
    string_set_free(&matching.names);
    string_set_free(&matching.archive_names);
    arena_free(&matching.paths);
}
