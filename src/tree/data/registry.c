#include "tree/data/registry.h"

#include "base/memory.h"
#include "tree/data/data_files.h"
#include "tree/state.h"

struct book {
    const struct data_file *file;
    pthread_mutex_t lock; /* held while it loads, so that other books need not wait */
    bool is_loaded;
    void *value;
    struct error fault;
};

/* The files of one kind. */
struct shelf {
    struct shelf *next;
    const struct knowledge_kind *kind;
    struct book *books;
    size_t count, capacity;
};

struct library {
    pthread_mutex_t lock; /* guards the search for files and games, and the adding of shelves */
    struct data_files files;
    struct game_guess games;
    bool has_files, has_games;
    _Atomic(struct shelf *) shelves;
    atomic_size_t footprint;
};

struct library *library_new(void)
{
    struct library *library = memory_zeroed(1, sizeof *library);
    if (library)
        pthread_mutex_init(&library->lock, NULL);
    return library;
}

static void free_shelf(struct shelf *shelf)
{
    for (size_t i = 0; i < shelf->count; i++) {
        if (shelf->books[i].value)
            shelf->kind->free(shelf->books[i].value);
    }
    free(shelf->books);
    free(shelf);
}

void library_free(struct library *library)
{
    if (!library)
        return;
    for (struct shelf *shelf = library->shelves, *next; shelf; shelf = next) {
        next = shelf->next;
        free_shelf(shelf);
    }
    data_files_free(&library->files);
    free(library);
}

size_t library_footprint(const struct library *library)
{
    return library->footprint;
}

/* Needs the lock. */
static const struct game_guess *find_games(const struct corefs *tree)
{
    struct library *library = tree->library;
    if (!library->has_games) {
        int outer = trouble_watch();
        library->games = game_guess_make(tree, false);
        library->has_games = !trouble_seen(outer, &(struct error){0});
    }
    return &library->games;
}

struct game_guess library_games(struct corefs *tree)
{
    pthread_mutex_lock(&tree->library->lock);
    struct game_guess games = *find_games(tree);
    pthread_mutex_unlock(&tree->library->lock);
    return games;
}

/* A file that cannot be read may be of any kind; loading it will report it. */
static bool may_be_of_kind(const struct data_file *file, const struct knowledge_kind *kind)
{
    if (file->published && !file->published->purpose->kind)
        return false;
    return file->fault || file->kinds & data_kind_bit(kind);
}

/* With every game's data files present, the first that is tried should be the source's own. */
static bool is_for_other_game(const struct corefs *tree, const struct data_file *file)
{
    return file->published && !(file->published->games & game_guess_any(find_games(tree)));
}

static void shelve(const struct corefs *tree, struct shelf *shelf, bool takes_other_games)
{
    const struct data_files *files = &tree->library->files;
    for (size_t i = 0; i < files->count; i++) {
        const struct data_file *file = &files->all[i];
        if (may_be_of_kind(file, shelf->kind) &&
            is_for_other_game(tree, file) == takes_other_games &&
            ARRAY_RESERVE(shelf->books, shelf->capacity, shelf->count + 1))
            shelf->books[shelf->count++] =
                (struct book){.file = file, .lock = PTHREAD_MUTEX_INITIALIZER};
    }
}

static struct shelf *find_shelf(const struct library *library, const struct knowledge_kind *kind)
{
    struct shelf *shelf = library->shelves;
    while (shelf && shelf->kind != kind)
        shelf = shelf->next;
    return shelf;
}

static struct shelf *make_shelf(const struct corefs *tree, const struct knowledge_kind *kind)
{
    struct library *library = tree->library;
    struct error error = {0};
    int outer = trouble_watch();
    if (!library->has_files) {
        data_files_free(&library->files);
        library->files = (struct data_files){.server = &tree->server};
        data_files_add_all(&library->files, tree->options.data, tree->options.data_count);
    }
    struct shelf *shelf = memory_zeroed(1, sizeof *shelf);
    if (shelf) {
        *shelf = (struct shelf){.next = library->shelves, .kind = kind};
        shelve(tree, shelf, false);
        shelve(tree, shelf, true);
    }
    if (trouble_seen(outer, &error)) {
        if (shelf)
            free_shelf(shelf);
        return NULL;
    }
    library->has_files = true;
    library->shelves = shelf;
    return shelf;
}

static void load_book(struct corefs *tree, const struct knowledge_kind *kind, struct book *book)
{
    size_t size = 0;
    error_clear(&book->fault);
    int outer = trouble_watch();
    if (book->file->fault)
        book->fault = *book->file->fault;
    else
        book->value = data_load(&book->file->location, kind, &size, &book->fault);
    book->is_loaded = !trouble_seen(outer, &book->fault);
    if (book->fault.code != 0)
        tree_log(tree, (uintptr_t)book->file, book->file->label, &book->fault);
    if (book->value && !book->is_loaded) {
        kind->free(book->value);
        book->value = NULL;
    }
    tree->library->footprint += book->value ? size : 0;
}

bool library_get(struct corefs *tree, const struct knowledge_kind *kind, size_t number,
                 struct knowledge *knowledge)
{
    struct library *library = tree->library;
    struct shelf *shelf = find_shelf(library, kind);
    if (!shelf) {
        pthread_mutex_lock(&library->lock);
        shelf = find_shelf(library, kind);
        shelf = shelf ? shelf : make_shelf(tree, kind);
        pthread_mutex_unlock(&library->lock);
    }
    if (!shelf || number >= shelf->count)
        return false;
    struct book *book = &shelf->books[number];
    pthread_mutex_lock(&book->lock);
    if (!book->is_loaded)
        load_book(tree, kind, book);
    *knowledge = (struct knowledge){
        .file_name = book->file->name,
        .value = book->value,
        .fault = book->fault.code != 0 ? &book->fault : NULL,
    };
    bool is_loaded = book->is_loaded;
    pthread_mutex_unlock(&book->lock);
    return is_loaded;
}
