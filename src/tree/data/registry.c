#include "tree/data/registry.h"

#include "base/memory.h"
#include "tree/data/data_files.h"
#include "tree/log.h"
#include "tree/state.h"

struct lazy_file {
    const struct data_file *file;
    pthread_mutex_t lock; /* held while it loads; one each, so that other files need not wait */
    bool is_loaded;
    void *value;
    struct error fault;
};

/* The files of one kind. */
struct file_list {
    struct file_list *next;
    const struct data_kind *kind;
    struct lazy_file *files;
    size_t count, capacity;
};

struct data_registry {
    pthread_mutex_t lock; /* guards the search for files and games, and the adding of lists */
    struct data_files files;
    struct game_guess games;
    bool has_files, has_games;
    _Atomic(struct file_list *) lists;
    atomic_size_t footprint;
};

struct data_registry *data_registry_new(void)
{
    struct data_registry *registry = memory_zeroed(1, sizeof *registry);
    if (registry)
        pthread_mutex_init(&registry->lock, NULL);
    return registry;
}

static void free_list(struct file_list *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->files[i].value)
            list->kind->free(list->files[i].value);
    }
    free(list->files);
    free(list);
}

void data_registry_free(struct data_registry *registry)
{
    if (!registry)
        return;
    for (struct file_list *list = registry->lists, *next; list; list = next) {
        next = list->next;
        free_list(list);
    }
    data_files_free(&registry->files);
    free(registry);
}

size_t data_registry_footprint(const struct data_registry *registry)
{
    return registry->footprint;
}

/* Needs the lock. */
static const struct game_guess *find_games(const struct corefs *tree)
{
    struct data_registry *registry = tree->registry;
    if (!registry->has_games) {
        int outer = transient_watch();
        registry->games = game_guess_make(tree, false);
        registry->has_games = !transient_seen(outer, &(struct error){0});
    }
    return &registry->games;
}

struct game_guess data_registry_games(struct corefs *tree)
{
    pthread_mutex_lock(&tree->registry->lock);
    struct game_guess games = *find_games(tree);
    pthread_mutex_unlock(&tree->registry->lock);
    return games;
}

/* A file that cannot be read may be of any kind; loading it will report it. */
static bool may_be_of_kind(const struct data_file *file, const struct data_kind *kind)
{
    return file->fault || file->kinds & data_kind_bit(kind);
}

/* With every game's data files present, the first that is tried should be the source's own. */
static bool is_for_other_game(const struct corefs *tree, const struct data_file *file)
{
    return file->published && !(file->published->games & game_guess_any(find_games(tree)));
}

static void add_files(const struct corefs *tree, struct file_list *list, bool takes_other_games)
{
    const struct data_files *files = &tree->registry->files;
    for (size_t i = 0; i < files->count; i++) {
        const struct data_file *file = &files->all[i];
        if (may_be_of_kind(file, list->kind) &&
            is_for_other_game(tree, file) == takes_other_games &&
            ARRAY_RESERVE(list->files, list->capacity, list->count + 1))
            list->files[list->count++] =
                (struct lazy_file){.file = file, .lock = PTHREAD_MUTEX_INITIALIZER};
    }
}

static struct file_list *find_list(const struct data_registry *registry,
                                   const struct data_kind *kind)
{
    struct file_list *list = registry->lists;
    while (list && list->kind != kind)
        list = list->next;
    return list;
}

static struct file_list *make_list(const struct corefs *tree, const struct data_kind *kind)
{
    struct data_registry *registry = tree->registry;
    struct error error = {0};
    int outer = transient_watch();
    if (!registry->has_files) {
        data_files_free(&registry->files);
        registry->files = (struct data_files){.server = &tree->server};
        data_files_add_all(&registry->files, tree->options.data, tree->options.data_count);
    }
    struct file_list *list = memory_zeroed(1, sizeof *list);
    if (list) {
        *list = (struct file_list){.next = registry->lists, .kind = kind};
        add_files(tree, list, false);
        add_files(tree, list, true);
    }
    if (transient_seen(outer, &error)) {
        if (list)
            free_list(list);
        return NULL;
    }
    registry->has_files = true;
    registry->lists = list;
    return list;
}

static void load_file(struct corefs *tree, const struct data_kind *kind, struct lazy_file *lazy)
{
    size_t size = 0;
    error_clear(&lazy->fault);
    int outer = transient_watch();
    if (lazy->file->fault)
        lazy->fault = *lazy->file->fault;
    else
        lazy->value = data_load(&lazy->file->location, kind, &size, &lazy->fault);
    lazy->is_loaded = !transient_seen(outer, &lazy->fault);
    if (lazy->fault.code != 0)
        tree_log(tree, (uintptr_t)lazy->file, lazy->file->label, &lazy->fault);
    if (lazy->value && !lazy->is_loaded) {
        kind->free(lazy->value);
        lazy->value = NULL;
    }
    tree->registry->footprint += lazy->value ? size : 0;
}

bool data_registry_get(struct corefs *tree, const struct data_kind *kind, size_t number,
                       struct loaded_data *data)
{
    struct data_registry *registry = tree->registry;
    struct file_list *list = find_list(registry, kind);
    if (!list) {
        pthread_mutex_lock(&registry->lock);
        list = find_list(registry, kind);
        list = list ? list : make_list(tree, kind);
        pthread_mutex_unlock(&registry->lock);
    }
    if (!list || number >= list->count)
        return false;
    struct lazy_file *lazy = &list->files[number];
    pthread_mutex_lock(&lazy->lock);
    if (!lazy->is_loaded)
        load_file(tree, kind, lazy);
    *data = (struct loaded_data){
        .file_name = lazy->file->name,
        .value = lazy->value,
        .fault = lazy->fault.code != 0 ? &lazy->fault : NULL,
    };
    bool is_loaded = lazy->is_loaded;
    pthread_mutex_unlock(&lazy->lock);
    return is_loaded;
}
