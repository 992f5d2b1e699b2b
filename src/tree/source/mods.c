#include "tree/source/mods.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "tree/log.h"
#include "tree/mods/game_path.h"
#include "tree/mods/placement.h"
#include "tree/real_path.h"
#include "tree/source/folder.h"
#include "tree/source/watcher.h"
#include "tree/state.h"

struct mod_root {
    struct source *source;
    const char *inner; /* the mod's path within its archive */
};

struct mods {
    mod_reader *read;
    atomic_bool has_changed;
    pthread_mutex_t reading_lock;
    pthread_mutex_t lock; /* guards the next two; `current` changes only under both locks */
    struct mod_set *current;
    struct dependants dependants;
    size_t count;
    struct mod_root roots[];
};

bool mods_open(struct corefs *tree, mod_reader *read, struct error *error)
{
    size_t count = tree->options.mod_count;
    if (count == 0)
        return true;
    struct mods *mods = tree->mods =
        memory_zeroed_or_error(1, sizeof *mods + count * sizeof *mods->roots, error);
    if (!mods)
        return false;
    mods->read = read;
    mods->has_changed = true;
    pthread_mutex_init(&mods->reading_lock, NULL);
    pthread_mutex_init(&mods->lock, NULL);
    for (; mods->count < count; mods->count++) {
        struct mod_root *root = &mods->roots[mods->count];
        const char *path = tree->options.mods[mods->count];
        char real[PATH_MAX];
        if (!(root->inner = real_path_split(path, real)))
            transient_error(error, errno, "%s", strerror(errno));
        if (!root->inner || !(root->source = source_open_root(tree, real, error)))
            return error_prefix(error, "its mod %s: ", path);
        root->source->is_in_mod = true;
    }
    return true;
}

void mods_close(struct corefs *tree)
{
    SCOPED_FREE struct mods *mods = tree->mods;
    if (!mods)
        return;
    for (size_t i = 0; i < mods->count; i++) {
        folder_retire(tree, mods->roots[i].source);
        node_range_release(&mods->roots[i].source->range);
    }
    mod_set_release(mods->current);
    dependants_free(&mods->dependants);
    tree->mods = NULL;
}

bool mods_cover(const struct corefs *tree, const struct source *source)
{
    return tree->mods && source_root(source) == tree->root;
}

const char *mods_name(const struct corefs *tree, unsigned layer)
{
    const char *path = tree->options.mods[layer - 1];
    const char *inner = tree->mods->roots[layer - 1].inner;
    const char *name = *inner != '\0' ? inner - 1 : path + strlen(path);
    while (name > path && name[-1] != '/')
        name--;
    return name;
}

void mods_mark_changed(struct corefs *tree)
{
    tree->mods->has_changed = true;
    watcher_mark_dirty(tree->watcher, tree->root->folder);
}

static struct mod_set *read_mods(struct corefs *tree, struct error *error)
{
    const struct mods *mods = tree->mods;
    int outer = transient_watch();
    struct mod_set *set = mod_set_new();
    bool is_read = set != NULL;
    for (unsigned i = 0; is_read && i < mods->count; i++) {
        corefs_node root = node_id_make(mods->roots[i].source->range.id, ROOT_ROW, SLOT_MAIN);
        is_read = mods->read(tree, root, mods->roots[i].inner, i + 1, &set->list, error);
    }
    if (is_read) {
        struct game_folder game = source_game_folder(tree);
        placement_find(&set->list, &game);
        mod_set_finish(set);
    }
    if (!transient_seen(outer, error) && is_read)
        return set;
    mod_set_release(set);
    return NULL;
}

/* A text that differs if the file is placed otherwise or, `with_node`, has other bytes. */
static struct bytes describe(const struct mod_file *file, bool with_node, char text[3 * PATH_MAX])
{
    snprintf(text, (size_t)3 * PATH_MAX, "%u %" PRIu64 " %d%d%d %s//%s", file->layer,
             with_node ? file->node : 0, file->is_alternative, file->may_be_member,
             file->merged_by != NULL, file->path, file->place ? file->place : "");
    return bytes_of_string(text);
}

static void add_keys_of(const struct mod_file *file, struct string_set *keys)
{
    if (file->merged_by)
        string_set_add(keys, bytes_of_string(MODS_MERGED_FILES));
    char key[PATH_MAX];
    size_t length = file->place ? game_path_key(file->place, key).size : 0;
    for (size_t count = 1; length > 0; length = game_path_head_length(key, count++))
        string_set_add(keys, bytes_of(key, length));
}

/* Adds the keys that bear on the files of `set` that `other` lacks, or has in another state. */
static void add_changed_keys(const struct mod_list *set, const struct mod_list *other,
                             struct string_set *keys)
{
    SCOPED(string_set_free) struct string_set known = {0};
    char text[3 * PATH_MAX];
    for (size_t i = 0; i < other->count; i++) {
        string_set_add(&known, describe(&other->files[i], true, text));
        string_set_add(&known, describe(&other->files[i], false, text));
    }
    for (const struct mod_file *file = set->files; file < set->files + set->count; file++) {
        if (string_set_find(&known, describe(file, true, text)) == STRING_SET_NONE)
            add_keys_of(file, keys);
        if (file->may_be_member &&
            string_set_find(&known, describe(file, false, text)) == STRING_SET_NONE)
            string_set_add(keys, bytes_of_string(MODS_NEW_MEMBERS));
    }
}

static void update_dependant(void *argument, uint32_t range_id)
{
    struct corefs *tree = argument;
    struct node_range *range = node_range_find(&tree->ranges, range_id);
    if (range && range->kind == RANGE_FOLDER) {
        watcher_mark_dirty(tree->watcher, source_of(range)->folder);
    } else if (range) {
        source_of(range)->mods_changed = true;
        folder_renew(tree, range_id);
    }
    node_range_release(range);
}

/* Takes over `next`. */
static void replace_set(struct corefs *tree, struct mod_set *next)
{
    struct mods *mods = tree->mods;
    struct mod_set *previous = mods->current;
    SCOPED(string_set_free) struct string_set keys = {0};
    struct error shortage = {0};
    int outer = transient_watch();
    if (previous) {
        add_changed_keys(&previous->list, &next->list, &keys);
        add_changed_keys(&next->list, &previous->list, &keys);
    }
    bool knows_keys = !transient_seen(outer, &shortage);
    pthread_mutex_lock(&mods->lock);
    mods->current = next;
    dependants_visit(&mods->dependants, knows_keys ? &keys : NULL, update_dependant, tree);
    pthread_mutex_unlock(&mods->lock);
    mod_set_release(previous);
    watcher_mark_dirty(tree->watcher, tree->root->folder); /* it shows the faults */
}

static void log_faults(struct corefs *tree, const struct mod_list *list)
{
    for (size_t i = 0; i < list->fault_count; i++) {
        unsigned layer = list->faults[i].layer;
        tree_log(tree, layer, tree->options.mods[layer - 1], &list->faults[i].error);
    }
}

bool mods_refresh(struct corefs *tree, struct error *error)
{
    struct mods *mods = tree->mods;
    pthread_mutex_lock(&mods->reading_lock);
    bool is_due = atomic_exchange(&mods->has_changed, false);
    struct mod_set *set = is_due ? read_mods(tree, error) : NULL;
    if (set) {
        log_faults(tree, &set->list);
        replace_set(tree, set);
    } else if (is_due) {
        mods->has_changed = true;
    }
    pthread_mutex_unlock(&mods->reading_lock);
    return set || !is_due;
}

struct mod_set *mods_use(struct corefs *tree, const char *key, const struct source *user)
{
    struct mods *mods = tree->mods;
    pthread_mutex_lock(&mods->lock);
    bool is_added =
        dependants_add(&mods->dependants, &tree->ranges, bytes_of_string(key), user->range.id);
    struct mod_set *set = is_added ? mod_set_retain(mods->current) : NULL;
    pthread_mutex_unlock(&mods->lock);
    return set;
}

void mods_use_more(struct corefs *tree, const struct mod_set *set, const char *key,
                   const struct source *user)
{
    struct mod_set *current = mods_use(tree, key, user);
    if (current && current != set)
        update_dependant(tree, user->range.id);
    mod_set_release(current);
}
