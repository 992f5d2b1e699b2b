#include "tree/data/data_files.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/memory.h"
#include "text/path.h"
#include "text/text.h"
#include "tree/data/unpack.h"

enum {
    MAX_FOLDER_DEPTH = 6,
    MAX_MEMBERS = 256,
    MAX_QUICK_FILES = 64,
};

bool data_default_folder(char path[PATH_MAX])
{
    const char *data_home = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data_home && data_home[0] == '/')
        return path_join(path, data_home, "corefs");
    return home && path_join(path, home, ".local/share/corefs");
}

/* `member` is its path in the archive, or empty. */
static struct data_file *add_file(struct data_files *files, const struct data_file *prototype,
                                  const char *member)
{
    const char *path = prototype->location.path;
    char *label = arena_new(&files->arena, strlen(path) + 1 + strlen(member) + 1, 1);
    if (!label || !ARRAY_RESERVE(files->all, files->capacity, files->count + 1))
        return NULL;
    stpcpy(stpcpy(stpcpy(label, path), member[0] != '\0' ? "/" : ""), member);

    struct data_file *file = &files->all[files->count++];
    *file = *prototype;
    file->label = label;
    file->name = basename(label);
    file->published = published_file_named(file->name);
    return file;
}

static void add_faulty(struct data_files *files, const struct data_file *prototype,
                       const char *member, const struct error *fault)
{
    struct data_file *file = add_file(files, prototype, member);
    struct error *copy = arena_new(&files->arena, 1, sizeof *copy);
    if (file && copy) {
        *copy = *fault;
        file->fault = copy;
    }
}

static kind_set recognise(struct buffer *head, const char *name, bool is_text)
{
    kind_set kinds = 0;
    if (!data_finish(head, is_text, &(struct error){0}))
        return 0;
    for (size_t i = 0; data_kind_at(i); i++) {
        if (data_kind_at(i)->is_text == is_text &&
            data_kind_at(i)->recognise(buffer_bytes(head), name))
            kinds |= 1U << i;
    }
    return kinds;
}

static void add_recognised(struct data_files *files, const struct data_file *prototype,
                           const char *member, struct buffer *head)
{
    struct data_file *file = add_file(files, prototype, member);
    if (file) {
        file->kinds = recognise(head, file->name, false);
        file->kinds |= recognise(head, file->name, true);
    }
}

/* Does not read the members, which in a solid archive would decompress them all. */
static unsigned count_members(const char *path, struct error *error)
{
    unsigned count = 0;
    struct unpacker *unpacker = unpack_open(path, error);
    for (const char *member;
         unpacker && count <= MAX_MEMBERS && (member = unpack_next(unpacker, error));) {
        count++;
        if (member[0] == '\0')
            break;
    }
    unpack_close(unpacker);
    if (count > MAX_MEMBERS) {
        format_error(error, NO_OFFSET, "it has more files than the limit of %d", MAX_MEMBERS);
        error_remedy(error, "unpack those that you need");
    }
    return count;
}

static bool check_packed_once(struct bytes head, const char *member, struct error *error)
{
    if (!bytes_start_with(head, "\x1F\x8B") && !unpack_recognises(head, member))
        return true;
    format_error(error, NO_OFFSET, "it is packed twice");
    return error_remedy(error, "take it out of the outer archive");
}

static void add_members(struct data_files *files, struct data_file *prototype)
{
    struct error fault = {0};
    unsigned count = count_members(prototype->location.path, &fault);
    struct unpacker *unpacker =
        fault.code == 0 ? unpack_open(prototype->location.path, &fault) : NULL;
    prototype->location.is_packed = true;

    for (const char *member;
         unpacker && prototype->location.member < count && (member = unpack_next(unpacker, &fault));
         prototype->location.member++) {
        struct error own_fault = {0};
        SCOPED(buffer_free) struct buffer head = buffer_empty(SIZE_MAX);
        if (unpack_read(unpacker, DATA_HEAD_SIZE, &head, &own_fault) &&
            check_packed_once(buffer_bytes(&head), member, &own_fault))
            add_recognised(files, prototype, member, &head);
        else
            add_faulty(files, prototype, member, &own_fault);
    }
    unpack_close(unpacker);
    if (fault.code != 0)
        add_faulty(files, prototype, "", &fault);
    else if (count == 0)
        add_file(files, prototype, "");
}

static void add_unread(struct data_files *files, struct data_file *prototype,
                       const struct published_file *published)
{
    prototype->kinds = data_kind_bit(published->purpose->kind);
    add_file(files, prototype, "");
}

/* `path` lasts as long as `files`. */
static void add_stored(struct data_files *files, const char *path, uint64_t size)
{
    struct data_file prototype = {.location.path = path, .size = size};
    const struct published_file *published = published_file_named(basename(path));
    if (files->is_quick && published && size == published->size) {
        add_unread(files, &prototype, published);
        return;
    }

    /*
     * Truncation shows only at the end, so read all of a .gz that is smaller than the published
     * one.
     */
    bool may_be_cut = published && size < published->size && text_ends_with_nocase(path, ".gz") &&
                      text_ends_with_nocase(published->name, ".gz");
    struct error fault = {0};
    SCOPED(buffer_free) struct buffer head;
    bool is_read =
        data_read(&prototype.location, may_be_cut ? SIZE_MAX : DATA_HEAD_SIZE, &head, &fault);
    head.size = MIN(head.size, DATA_HEAD_SIZE);
    if (!is_read)
        add_faulty(files, &prototype, "", &fault);
    else if (!unpack_recognises(buffer_bytes(&head), path))
        add_recognised(files, &prototype, "", &head);
    else if (!files->is_quick)
        add_members(files, &prototype);
    else if (published)
        add_unread(files, &prototype, published);
    else
        files->is_incomplete = true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int compare_names(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static void add_path(struct data_files *files, const char *path, int depth)
{
    const char *mount_point = files->server ? files->server->mount_point : NULL;
    struct stat status;
    if (files->is_quick && files->paths.count >= MAX_QUICK_FILES) {
        files->is_incomplete = true;
        return;
    }
    if ((mount_point && strcmp(path, mount_point) == 0) || stat(path, &status) != 0 ||
        (mount_point && status.st_dev == files->server->mount_device))
        return;
    size_t known = files->paths.count;
    if (string_set_add(&files->paths, bytes_of_string(path)) != known)
        return;
    if (S_ISREG(status.st_mode))
        add_stored(files, (const char *)files->paths.strings[known].data, (uint64_t)status.st_size);
    if (!S_ISDIR(status.st_mode) || depth > MAX_FOLDER_DEPTH)
        return;

    SCOPED_FREE struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_visible, compare_names);
    if (count < 0 && (errno == ENOMEM || errno == EMFILE))
        transient_note(errno);
    for (int i = 0; i < count; i++) {
        char below[PATH_MAX];
        if (path_join(below, path, entries[i]->d_name))
            add_path(files, below, depth + 1);
        free(entries[i]);
    }
}

void data_files_add_all(struct data_files *files, char *const *paths, size_t count)
{
    char folder[PATH_MAX];
    for (size_t i = 0; i < count; i++)
        add_path(files, paths[i], 0);
    if (count == 0 && data_default_folder(folder))
        add_path(files, folder, 0);
}

void data_files_free(struct data_files *files)
{
    free(files->all);
    string_set_free(&files->paths);
    arena_free(&files->arena);
}
