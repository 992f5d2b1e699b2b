/*
 * memory-fs [--names] FOLDER MOUNTPOINT
 *
 * What FUSE itself costs: a folder, read into memory beforehand and served with the same requests
 * and pushes as corefs needs for a grep or, with --names, for a find. It has one thread, so it can
 * take only one caller.
 */
#define FUSE_USE_VERSION 314
#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <fuse_lowlevel.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"

#define FOREVER_SECONDS 1e9

enum {
    MAX_NODES = 1 << 20,
    MAX_PUSH = 128 * 1024,
    MAX_REPLY = 32 * 1024,
};

struct node {
    char *name;
    char *bytes; /* NULL for a folder */
    size_t size; /* of a folder, how many children it has */
    fuse_ino_t first_child;
};

static struct node nodes[MAX_NODES];
static fuse_ino_t next_node = FUSE_ROOT_ID + 1;
static struct fuse_session *session;
static bool gives_only_names;

static void load_children(DIR *listing, struct node *folder);

static void load(int parent, struct node *node)
{
    int file = openat(parent, node->name, O_RDONLY | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        err(EXIT_FAILURE, "%s", node->name);
    if (S_ISDIR(status.st_mode)) {
        load_children(fdopendir(file), node);
        return;
    }
    node->size = (size_t)status.st_size;
    node->bytes = malloc(node->size + 1);
    if (!node->bytes || read(file, node->bytes, node->size) != status.st_size)
        err(EXIT_FAILURE, "%s", node->name);
    close(file);
}

static void load_children(DIR *listing, struct node *folder)
{
    if (!listing)
        err(EXIT_FAILURE, "%s", folder->name);
    folder->first_child = next_node;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        if (next_node == MAX_NODES || !(nodes[next_node++].name = strdup(entry->d_name)))
            errx(EXIT_FAILURE, "too many files");
        folder->size++;
    }
    for (size_t i = 0; i < folder->size; i++)
        load(dirfd(listing), &nodes[folder->first_child + i]);
    closedir(listing);
}

static struct fuse_entry_param entry_of(fuse_ino_t node)
{
    return (struct fuse_entry_param){
        .ino = node,
        .attr = {.st_ino = node,
                 .st_mode = nodes[node].bytes ? S_IFREG | 0444 : S_IFDIR | 0555,
                 .st_nlink = 1,
                 .st_size = (off_t)nodes[node].size},
        .attr_timeout = FOREVER_SECONDS,
        .entry_timeout = FOREVER_SECONDS,
    };
}

static void on_init(void *argument, struct fuse_conn_info *connection)
{
    (void)argument;
    connection->want &= ~(unsigned)(FUSE_CAP_READDIRPLUS_AUTO | FUSE_CAP_SPLICE_READ);
}

static void on_lookup(fuse_req_t request, fuse_ino_t folder, const char *name)
{
    struct fuse_entry_param entry = {0};
    for (size_t i = 0; i < nodes[folder].size && entry.ino == 0; i++) {
        if (strcmp(nodes[nodes[folder].first_child + i].name, name) == 0)
            entry = entry_of(nodes[folder].first_child + i);
    }
    fuse_reply_entry(request, &entry);
}

static void on_getattr(fuse_req_t request, fuse_ino_t node, struct fuse_file_info *file)
{
    (void)file;
    struct fuse_entry_param entry = entry_of(node);
    fuse_reply_attr(request, &entry.attr, FOREVER_SECONDS);
}

static void on_open(fuse_req_t request, fuse_ino_t node, struct fuse_file_info *file)
{
    (void)node;
    (void)file;
    fuse_reply_err(request, ENOSYS);
}

static void on_read(fuse_req_t request, fuse_ino_t node, size_t size, off_t offset,
                    struct fuse_file_info *file)
{
    (void)file;
    size_t start = MIN((size_t)offset, nodes[node].size);
    size_t left = nodes[node].size - start;
    fuse_reply_buf(request, nodes[node].bytes + start, MIN(size, left));
}

static void push_files(const struct node *folder)
{
    for (fuse_ino_t node = folder->first_child; node < folder->first_child + folder->size; node++) {
        struct fuse_bufvec content = FUSE_BUFVEC_INIT(nodes[node].size);
        content.buf[0].mem = nodes[node].bytes;
        if (nodes[node].bytes && nodes[node].size <= MAX_PUSH)
            fuse_lowlevel_notify_store(session, node, 0, &content, 0);
    }
}

static void on_readdirplus(fuse_req_t request, fuse_ino_t folder, size_t size, off_t offset,
                           struct fuse_file_info *file)
{
    (void)file;
    _Alignas(uint64_t) char reply[MAX_REPLY];
    size_t capacity = MIN(size, sizeof reply);
    size_t used = 0;
    for (size_t i = (size_t)offset; i < nodes[folder].size; i++) {
        struct fuse_entry_param entry = entry_of(nodes[folder].first_child + i);
        const struct node *node = &nodes[entry.ino];
        if (gives_only_names && node->bytes)
            entry.ino = 0;
        size_t length = fuse_add_direntry_plus(request, reply + used, capacity - used, node->name,
                                               &entry, (off_t)i + 1);
        if (length > capacity - used)
            break;
        used += length;
    }
    if (used == 0 && !gives_only_names)
        push_files(&nodes[folder]);
    fuse_reply_buf(request, reply, used);
}

int main(int count, char **words)
{
    static const struct fuse_lowlevel_ops operations = {
        .init = on_init,
        .lookup = on_lookup,
        .getattr = on_getattr,
        .open = on_open,
        .read = on_read,
        .opendir = on_open,
        .readdirplus = on_readdirplus,
    };
    gives_only_names = count == 4 && strcmp(words[1], "--names") == 0;
    if (count != 3 + gives_only_names)
        errx(EXIT_FAILURE, "usage: memory-fs [--names] FOLDER MOUNTPOINT");
    nodes[FUSE_ROOT_ID].name = words[count - 2];
    load(AT_FDCWD, &nodes[FUSE_ROOT_ID]);
    char *options[] = {words[0], "-oro", NULL};
    struct fuse_args parsed = FUSE_ARGS_INIT(2, options);
    session = fuse_session_new(&parsed, &operations, sizeof operations, NULL);
    if (!session || fuse_session_mount(session, words[count - 1]) != 0)
        return EXIT_FAILURE;
    int result = fuse_session_loop(session);
    fuse_session_unmount(session);
    return result == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
