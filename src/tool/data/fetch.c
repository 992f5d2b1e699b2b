#include "tool/data/fetch.h"

#include <errno.h>
#include <fcntl.h>
#include <sha2.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/bounds.h"
#include "tool/data/download.h"
#include "tool/extract/destination.h"
#include "tool/output.h"
#include "tree/data/inventory.h"

#define MAX_UNKNOWN_SIZE (256 * MIB)

void fetch_append_url(const struct published_file *file, struct buffer *url)
{
    const char *mirror = getenv("COREFS_DATA_MIRROR");
    size_t length = mirror ? strlen(mirror) : 0;
    if (length == 0)
        buffer_append_string(url, file->url);
    else
        buffer_printf(url, "%s%s%s", mirror, mirror[length - 1] == '/' ? "" : "/", file->name);
}

static bool check_digest(const struct published_file *file, struct bytes content,
                         struct error *error)
{
    char digest[SHA256_DIGEST_STRING_LENGTH];
    if (content.size != file->size)
        return format_error(error, NO_OFFSET, "it has %zu bytes, not the %zu expected",
                            content.size, (size_t)file->size);
    return strcmp(SHA256Data(content.data, content.size, digest), file->sha256) == 0 ||
           format_error(error, NO_OFFSET, "its SHA-256 checksum is not the one expected");
}

/* A file that has no checksum must load. */
static bool check_loads(const struct published_file *file, struct bytes content,
                        struct error *error)
{
    int memory = memfd_create(file->name, MFD_CLOEXEC);
    if (memory < 0 || write(memory, content.data, content.size) != (ssize_t)content.size)
        format_error(error, NO_OFFSET, "it cannot be checked: %s", strerror(errno));

    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memory);
    SCOPED(data_inventory_free) struct data_inventory inventory;
    need_memory(data_inventory_make(&inventory, (char *[]){path}, 1, SURVEY_FULL));
    bool loads = error->code == 0 && data_inventory_provides(&inventory, file);
    if (!loads && inventory.found.count > 0 && inventory.files->file->location.is_packed &&
        inventory.files->fault.code != 0)
        format_error(error, NO_OFFSET, "%s", inventory.files->fault.cause);
    if (memory >= 0)
        close(memory);
    return loads || format_error(error, NO_OFFSET, "it is not %s", file->purpose->kind->name);
}

/* Like mkdir -p, following links. Returns the folder's descriptor, or a negated errno. */
static int open_folder(const char *folder)
{
    char path[PATH_MAX];
    stpcpy(path, folder);
    for (char *at = path + 1; (at = strchr(at, '/')); *at++ = '/') {
        *at = '\0';
        mkdir(path, ACCESSPERMS);
    }
    if (mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
        return -errno;
    int descriptor = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    return descriptor >= 0 ? descriptor : -errno;
}

static bool save(const char *folder, const char *name, struct bytes content)
{
    struct new_file file = {
        .folder = open_folder(folder),
        .name = name,
        .stat = {.size = content.size,
                 .permissions = DEFFILEMODE,
                 .mtime_ns = time(NULL) * 1000000000LL},
        .overwrites = true,
        .is_atomic = true,
    };
    int result = file.folder;
    if (file.folder >= 0) {
        /* Blocks signals briefly, so that Ctrl-C leaves no temporary file behind. */
        sigset_t all;
        sigset_t before;
        sigfillset(&all);
        sigprocmask(SIG_BLOCK, &all, &before);
        new_file_write(&file, &(struct iovec){(void *)content.data, content.size}, 1);
        result = new_file_finish(&file);
        sigprocmask(SIG_SETMASK, &before, NULL);
        close(file.folder);
    }
    return result == 0 || complain("cannot save %s in %s: %s", name, folder, strerror(-result));
}

bool fetch_file(const struct published_file *file, const char *folder)
{
    SCOPED(buffer_free) struct buffer url = buffer_empty(SIZE_MAX);
    fetch_append_url(file, &url);
    need_memory(!url.failed);

    struct error error = {0};
    SCOPED(buffer_free) struct buffer content;
    size_t max_size = file->sha256 ? (size_t)file->size : MAX_UNKNOWN_SIZE;
    bool is_fetched =
        download_to_buffer(buffer_string(&url), file->name, max_size, &content, &error) &&
        (file->sha256 ? check_digest : check_loads)(file, buffer_bytes(&content), &error);
    if (!is_fetched) {
        char text[ERROR_TEXT_SIZE];
        error_remedy(&error, "nothing was kept of it, and running this again carries on");
        complain("cannot fetch %s from %s: %s", file->name, buffer_string(&url),
                 error_describe(&error, text));
    } else if ((is_fetched = save(folder, file->name, buffer_bytes(&content)))) {
        warn_user("fetched %s", file->name);
    }
    return is_fetched;
}
