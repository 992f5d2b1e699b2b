#include "tree/library.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "base/path.h"
#include "base/string_set.h"
#include "tree/data/load.h"
#include "tree/tree.h"

enum {
    DEEPEST_FOLDER = 6,
};

struct book {
    const char *path;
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
    pthread_mutex_t lock; /* guards the search for files, and the adding of shelves */
    struct string_set paths;
    bool has_paths;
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
    string_set_free(&library->paths);
    free(library);
}

size_t library_footprint(const struct library *library)
{
    return library->footprint;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void add_paths(const struct corefs *tree, const char *path, int depth)
{
    const struct corefs_server *server = &tree->server;
    struct stat status;
    if ((server->mount_point && strcmp(path, server->mount_point) == 0) ||
        stat(path, &status) != 0 || (server->mount_point && status.st_dev == server->mount_device))
        return;
    if (S_ISREG(status.st_mode))
        string_set_add(&tree->library->paths, bytes_of_string(path));
    if (!S_ISDIR(status.st_mode) || depth > DEEPEST_FOLDER)
        return;
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, compare_names);
    if (count < 0 && (errno == ENOMEM || errno == EMFILE))
        trouble_note(errno);
    for (int i = 0; i < count; i++) {
        char below[PATH_MAX];
        if (path_join(below, path, entries[i]->d_name))
            add_paths(tree, below, depth + 1);
        free(entries[i]);
    }
    free(entries);
}

static void find_paths(const struct corefs *tree)
{
    for (size_t i = 0; i < tree->options.data_count; i++)
        add_paths(tree, tree->options.data[i], 0);
    if (tree->options.data_count > 0)
        return;
    char path[PATH_MAX] = "";
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/')
        snprintf(path, sizeof path, "%s/corefs", data_home);
    else if (home)
        snprintf(path, sizeof path, "%s/.local/share/corefs", home);
    add_paths(tree, path, 0);
}

static void shelve_if_recognised(struct shelf *shelf, const char *path)
{
    struct buffer head;
    struct error error = {0};
    /* A file that cannot be read may be of any kind; loading it will report it. */
    bool belongs = !data_file_read_head(path, shelf->kind->is_text, &head, &error) ||
                   shelf->kind->recognise(buffer_bytes(&head), strrchr(path, '/') + 1);
    buffer_free(&head);
    if (belongs && ARRAY_RESERVE(shelf->books, shelf->capacity, shelf->count + 1))
        shelf->books[shelf->count++] =
            (struct book){.path = path, .lock = PTHREAD_MUTEX_INITIALIZER};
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
    if (!library->has_paths) {
        string_set_free(&library->paths);
        find_paths(tree);
    }
    struct shelf *shelf = memory_zeroed(1, sizeof *shelf);
    if (shelf)
        *shelf = (struct shelf){.next = library->shelves, .kind = kind};
    for (size_t i = 0; shelf && i < library->paths.count; i++)
        shelve_if_recognised(shelf, (const char *)library->paths.strings[i].data);
    if (trouble_seen(outer, &error)) {
        if (shelf)
            free_shelf(shelf);
        return NULL;
    }
    library->has_paths = true;
    library->shelves = shelf;
    return shelf;
}

static void load_book(struct corefs *tree, const struct knowledge_kind *kind, struct book *book)
{
    struct buffer content;
    size_t size = 0;
    error_clear(&book->fault);
    int outer = trouble_watch();
    if (data_file_read(book->path, kind->is_text, &content, &book->fault))
        book->value = kind->load(&content, &size, &book->fault);
    buffer_free(&content);
    book->is_loaded = !trouble_seen(outer, &book->fault);
    if (book->fault.code != 0)
        tree_log(tree, (uintptr_t)book->path, book->path, &book->fault);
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
        .file_name = strrchr(book->path, '/') + 1,
        .value = book->value,
        .fault = book->fault.code != 0 ? &book->fault : NULL,
    };
    bool is_loaded = book->is_loaded;
    pthread_mutex_unlock(&book->lock);
    return is_loaded;
}
